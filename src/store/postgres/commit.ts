import { Failure, hasCode } from '../../failure.js'
import { damaged, tooNew } from '../failures.js'
import type { Batch, Cursor } from '../log.js'
import { type Answer, type Append, type Placed, placeAll } from '../place.js'
import { vouch } from '../progress.js'
import { inTransaction, type Query } from './database.js'
import { findEvents, insertLines, lock, readPage, type Stream, scan } from './stream.js'

/** Appends on their way in. Once they were sent, a lost reply leaves it open whether the ledger has them. */
interface Delivery {
  appends: Append[]
  wasSent: boolean
}

const readOn = (query: Query, stream: Stream, from: Cursor): AsyncGenerator<Batch> =>
  scan(stream, from, (after) => readPage(query, stream, after))

async function catchUp(query: Query, stream: Stream): Promise<void> {
  for await (const _ of readOn(query, stream, stream.progress.checked));
}

/** After a lost reply every entry is looked up by its id, as a caller's own id always is. */
function toPlace({ appends, wasSent }: Delivery): Append[] {
  if (!wasSent) return appends
  return appends.map(({ entries, expect }) => ({ expect, entries: entries.map((it) => ({ ...it, repeatable: true })) }))
}

/** Chains the appends after the last line seen here. Undefined when that is no longer the last. */
async function attempt(query: Query, stream: Stream, delivery: Delivery): Promise<Placed | undefined> {
  const { checked, foreign } = stream.progress
  if (foreign) throw tooNew(stream.name, foreign)
  const appends = toPlace(delivery)
  const repeatable = appends.flatMap(({ entries }) => entries.flatMap((entry) => (entry.repeatable ? entry.id : [])))
  const known = await findEvents(query, stream, repeatable, checked)
  const placed = placeAll(
    { name: stream.name, cursor: checked, head: checked.seq, find: (id) => known.get(id) },
    appends,
  )
  const { wasSent } = delivery
  delivery.wasSent = true
  if (await insertLines(query, stream, checked, placed.ids, placed.text)) return placed
  delivery.wasSent = wasSent
  return undefined
}

async function underLock(query: Query, stream: Stream, ready: () => Promise<Delivery>): Promise<Placed> {
  await catchUp(query, stream)
  return inTransaction(query, async () => {
    await lock(query, stream)
    await catchUp(query, stream)
    const placed = await attempt(query, stream, await ready())
    if (placed) return placed
    throw damaged(stream.name, stream.progress.checked.seq, 'the database holds another line here than it did before')
  })
}

/** The common case is one round trip. Only a writer that keeps losing the race makes the others wait. */
async function race(query: Query, stream: Stream, delivery: Delivery): Promise<Placed> {
  const first = await attempt(query, stream, delivery)
  if (first) return first
  await catchUp(query, stream)
  return (await attempt(query, stream, delivery)) ?? underLock(query, stream, async () => delivery)
}

async function deliver(stream: Stream, delivery: Delivery, send: (query: Query) => Promise<Placed>): Promise<Answer[]> {
  const { database, progress } = stream
  try {
    const { answers, cursor } = await database.use(async (query) => {
      await database.makeTables(query)
      return send(query)
    })
    vouch(progress, cursor)
    return answers
  } catch (error) {
    if (!(delivery.wasSent && hasCode(error, 'store-unreachable'))) throw error
    const ids = delivery.appends.flatMap(({ entries }) => entries.map(({ id }) => id))
    throw new Failure('store-unreachable', `${error.message} The last append may or may not be in the ledger.`, { ids })
  }
}

export function commit(stream: Stream, appends: Append[]): Promise<Answer[]> {
  const delivery = { appends, wasSent: false }
  return deliver(stream, delivery, (query) => race(query, stream, delivery))
}

/** Decides once, under the lock. If the connection is then lost, the decision stands only at the head that it saw. */
export function commitAlone(stream: Stream, from: Cursor, decide: (missed: Batch[]) => Append): Promise<Answer[]> {
  const delivery: Delivery = { appends: [], wasSent: false }
  let refusal: Answer | undefined
  async function decideNow(query: Query): Promise<Delivery> {
    const missed: Batch[] = []
    for await (const batch of readOn(query, stream, from)) missed.push(batch)
    try {
      delivery.appends = [{ ...decide(missed), expect: (missed.at(-1)?.cursor ?? from).seq }]
    } catch (error) {
      refusal = { refusal: error }
    }
    return delivery
  }
  const send = (query: Query): Promise<Placed> =>
    refusal || delivery.appends.length > 0
      ? race(query, stream, delivery)
      : underLock(query, stream, () => decideNow(query))
  return deliver(stream, delivery, send).then((answers) => (refusal ? [refusal] : answers))
}
