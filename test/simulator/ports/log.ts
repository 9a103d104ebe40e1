// A ledger file in memory, behind the real encoder, the real rule of placement and the real journal.
import { Failure } from '../../../src/failure.js'
import { limits, second } from '../../../src/limits.js'
import { origin } from '../../../src/store/decode.js'
import { encodeLine, entriesOf } from '../../../src/store/encode.js'
import { place } from '../../../src/store/place.js'
import { isAddress } from '../../../src/store/postgres/address.js'
import { readingOf } from '../../../src/store/reading.js'

/** Of its `lines`, the first `durable` are on the disk. `promised` is the last that a process was allowed to act on. */
export function ledgerFile(sim, name) {
  if (!sim.ledgers.has(name)) {
    sim.ledgers.set(name, { name, lines: [], durable: 0, promised: 0, torn: false, watchers: new Set() })
  }
  return sim.ledgers.get(name)
}

export function cutPower(sim, file) {
  const kept = file.durable + sim.dice.below(file.lines.length - file.durable)
  if (kept < file.promised) sim.fail('lost event', `a power cut took event ${file.promised}, which was acknowledged`)
  if (kept < file.lines.length) {
    sim.count('outcome', 'unsynced lines lost')
    file.torn = sim.dice.below(2) === 0
  }
  file.lines.length = kept
  file.durable = kept
  file.watchers.clear()
}

const finished = { done: true }

function batchAfter({ lines, torn }, { seq }) {
  const fresh = lines.slice(seq)
  return { events: fresh.map(({ event }) => event), cursor: fresh.at(-1).cursor, torn, fresh }
}

/** As the real driver does, a call tries about once a second, for a while, to find a store that is out of reach. */
async function reachStore(sim, proc) {
  const away = Math.max(proc.machine.cutOffUntil, sim.outages.get('log') ?? 0) - sim.kernel.time
  if (away <= 0) return
  await proc.sleep(Math.min(away, limits.storeOutageMs) + sim.dice.below(second))
  if (away > limits.storeOutageMs) throw new Failure('store-unreachable', 'simulated fault: the store does not answer.')
}

/** A ledger in the store takes a write whole or not at all, and has nothing to sync. */
export function simulatedLog(sim, proc, name) {
  const file = ledgerFile(sim, name)
  const { now } = proc.machine
  const isShared = isAddress(name)
  let read = 0

  const look = (effect) =>
    isShared ? reachStore(sim, proc).then(() => proc.call('log.read', effect, 0.5)) : proc.call('log.read', effect, 0.1)

  /** What happens under the lock. A write that tears leaves some whole lines and a fragment. */
  function write({ events: submissions, at }, expect, doom) {
    const cursor = file.lines.at(-1)?.cursor ?? origin
    const repair = { type: 'ledger.repaired', actor: 'store', data: { bytes: 1, savedAs: 'torn' } }
    const mending = file.torn ? [encodeLine(cursor, entriesOf([repair], now(), sim)[0])] : []
    const find = (id) => file.lines.find(({ event }) => event.id === id)?.event
    const end = { name, cursor: mending[0]?.cursor ?? cursor, head: cursor.seq, find }
    const { events, added } = place(end, { entries: entriesOf(submissions, at, sim), expect })
    if (added.length === 0) return events
    file.torn = !isShared && !!doom?.startsWith('torn')
    if (file.torn) sim.count('outcome', 'write torn')
    for (const line of [...mending, ...(file.torn ? added.slice(0, sim.dice.below(added.length)) : added)]) {
      file.lines.push(line)
      sim.onEvent(proc, line.event, file)
    }
    read = file.lines.length
    if (isShared) file.durable = read
    for (const watcher of file.watchers) watcher()
    return events
  }

  async function sync() {
    if (file.durable < read) await proc.risky('log.sync', () => (file.durable = file.lines.length), 2)
  }

  async function commit(point, effect) {
    if (isShared) await reachStore(sim, proc)
    const events = await proc.risky(point, effect, undefined, isShared ? 'store-unreachable' : undefined)
    await sync()
    file.promised = Math.max(file.promised, events.at(-1)?.seq ?? 0)
    return events
  }

  /** Most calls in a simulation are this one, finding nothing, and a generator takes several times as long over it. */
  function batches(from) {
    let isRead = false
    function readOn() {
      isRead = true
      if (file.lines.length <= from.seq) return finished
      read = Math.max(read, file.lines.length)
      return { done: false, value: batchAfter(file, from) }
    }
    const iterator = { next: () => (isRead ? finished : look(readOn)) }
    return { [Symbol.asyncIterator]: () => iterator }
  }

  /** A journal never looks at the bytes, so only the other readers pay for them. */
  async function* withBytes(from) {
    for await (const batch of batches(from))
      yield { ...batch, bytes: Buffer.from(batch.fresh.map(({ line }) => line).join('')) }
  }

  return {
    name,
    now,
    batches,
    sync,
    ...readingOf({ name, batches: withBytes, sync }),
    append: (events, { expect, at = now() } = {}) =>
      commit(`log.append ${events.at(-1)?.type}`, (doom) => write({ events, at }, expect, doom)),
    appendAlone: (from, decide) =>
      commit('log.appendAlone', (doom) => {
        read = file.lines.length
        return write(decide(read > from.seq ? [batchAfter(file, from)] : []), undefined, doom)
      }),
    head: () => look(() => file.lines.at(-1)?.cursor ?? origin),
    resume: async ({ seq, hash }) => file.lines[seq - 1]?.cursor.hash === hash,
    extend: (after, { fresh }) =>
      proc.risky('log.extend', () => {
        if (file.lines.length !== after.seq) return false
        file.durable = file.lines.push(...fresh)
        return true
      }),
    watch(onAppend) {
      file.watchers.add(onAppend)
      return () => file.watchers.delete(onAppend)
    },
    close: async () => undefined,
  }
}
