import { eventSchemas, type LedgerEvent, type NewEvent } from '../events/vocabulary.js'
import { hasCode } from '../failure.js'
import { limits } from '../limits.js'
import type { Projection } from '../projections/projection.js'
import { clone } from './clone.js'
import { tooNew } from './failures.js'
import { type Follower, startFollower } from './follower.js'
import type { Decision, Journal, Log } from './log.js'

interface JournalOptions {
  /** The file that keeps the state between processes. */
  snapshot?: string
  /** Changes each decided event before it is appended, as to mask secrets. */
  prepare?(event: NewEvent): NewEvent
}

export function openJournal<State>(
  log: Log,
  projection: Projection<State>,
  options: JournalOptions = {},
): Journal<State> {
  const { snapshot, prepare = (event) => event } = options
  const inTurn = oneAtATime()
  let started: Follower<State> | undefined

  async function catchUp(): Promise<Follower<State>> {
    started ??= await startFollower(log, projection, snapshot)
    for await (const batch of log.batches(started.cursor)) started.take(batch)
    return started
  }

  /** Nobody acts on a line that a power cut could still take away. */
  async function settle(follower: Follower<State>): Promise<State> {
    // safeguard: the sync before acting on what was read
    await log.sync()
    await follower.save()
    return follower.state
  }

  /** A rule's refusal rests on what was read, too. A sync that fails here must not hide why an append did. */
  async function refuse(error: unknown): Promise<never> {
    await log.sync().catch(() => undefined)
    throw error
  }

  async function transact(actor: string, decide: (state: State, now: number) => NewEvent[]): Promise<LedgerEvent[]> {
    const decideOn = ({ state, foreign }: Follower<State>): Decision => {
      if (foreign) throw tooNew(log.name, foreign)
      const at = log.now()
      return { at, events: decide(state, at).map((event) => ({ ...prepare(trimmed(event)), actor })) }
    }
    for (let lost = 0; ; lost++) {
      const follower = await catchUp()
      const events = await (lost < limits.lostRaces ? race : insist)(log, follower, decideOn).catch(refuse)
      if (!events) continue
      await settle(events.length > 0 ? await catchUp() : follower)
      return events
    }
  }

  return {
    log,
    state: () => inTurn(async () => settle(await catchUp())),
    lastKnown: () => started?.state ?? projection.initial(),
    copy: (pick) => inTurn(async () => clone(pick(await settle(await catchUp())))),
    transact: (actor, decide) => inTurn(() => transact(actor, decide)),
  }
}

/** Undefined when another writer came first. What `decide` throws is passed on, whatever its code. */
type Attempt = <State>(
  log: Log,
  follower: Follower<State>,
  decide: (follower: Follower<State>) => Decision,
) => Promise<LedgerEvent[] | undefined>

/** Decides with no lock held, and appends unless another writer came first. */
const race: Attempt = async (log, follower, decide) => {
  const { events, at } = decide(follower)
  if (events.length === 0) return []
  return log.append(events, { expect: follower.cursor.seq, at }).catch((error) => {
    if (hasCode(error, 'head-moved')) return undefined
    throw error
  })
}

/** Decides under the lock, so that quick writers cannot starve a slow one. */
const insist: Attempt = (log, follower, decide) =>
  log.appendAlone(follower.cursor, (missed) => {
    for (const batch of missed) follower.take(batch)
    return decide(follower)
  })

/** A rule may pass a wider object than its event needs; only the vocabulary's fields are recorded. */
function trimmed({ type, data }: NewEvent): NewEvent {
  return { type, data: eventSchemas[type]?.safeParse(data, { jitless: true }).data ?? data } as NewEvent
}

function oneAtATime(): <Result>(work: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve()
  return (work) => {
    const result = last.then(work)
    last = result.catch(() => undefined)
    return result
  }
}
