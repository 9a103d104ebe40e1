import { basename } from 'node:path'
import type { ProcessId } from '../../events/values.js'
import type { DataOf, LedgerEvent, NewEvent } from '../../events/vocabulary.js'
import { messageOf } from '../../failure.js'
import { hostOf } from '../../projections/shift/lookups.js'
import type { Shift } from '../../projections/shift/state.js'
import { decideOpening } from '../../rules/shift/terms.js'
import { claimLock, holdsLock } from '../../rules/shift/tick-lock.js'
import { clip } from '../../text/printable.js'
import { writeViews } from '../digest/views.js'
import { requireWholeLedger } from '../hosts/copy.js'
import { withHeartbeat } from '../hosts/heartbeat.js'
import { shownPath } from '../plan/read-brief.js'
import { actorOf, type Ports } from '../ports.js'
import type { ShiftContext } from './context.js'

export type TickResult = Pick<DataOf<'tick.ended'>, 'action' | 'reason' | 'spawned'>

/** A shift in the hands of the tick that holds its lock. */
export interface LockedTick extends ShiftContext {
  tick: string
  self: ProcessId
  /** The tasks that it has started work on. */
  spawned: string[]
  /** How many events it has appended. The ledger's head moves with every worker's report too. */
  appended(): number
  /** Decides as the lock's holder: nothing, once the lock is lost. Returns what was appended. */
  decide(part: Parameters<typeof actorOf>[1], rule: (shift: Shift, now: number) => NewEvent[]): Promise<LedgerEvent[]>
}

/** Whether the maker of a claim or an intent has stopped acting on it. One process takes one turn at a time. */
export async function isGone({ processes }: Ports, holder: ProcessId): Promise<boolean> {
  const self = await processes.self()
  const isSelf = holder.host === self.host && holder.pid === self.pid && holder.start === self.start
  return isSelf || (await processes.probe(holder)) === 'gone'
}

/** Completes a claim on the home ledger, whose maker may have died before it got here. */
export async function beginLedger(context: ShiftContext): Promise<void> {
  const { ports, claim, journal } = context
  await requireWholeLedger(context)
  const data = {
    slot: claim.slot,
    mind: basename(claim.mind),
    briefPath: shownPath(claim.mind, claim.brief),
    brief: claim.grant,
  }
  await journal.transact(actorOf(ports, 'watcher'), (shift) => decideOpening(shift, data))
}

export async function endTick(context: ShiftContext, tick: string, result: TickResult): Promise<TickResult> {
  const { ports, journal } = context
  const data = { tick, host: ports.host, ...result, reason: clip(result.reason, 1000) }
  const [ended] = await journal.transact(actorOf(ports, 'watcher'), () => [{ type: 'tick.ended', data }])
  await writeViews(context, `${ended?.at} ${result.action}: ${result.reason}`).catch((error) =>
    ports.warn(messageOf(error)),
  )
  return result
}

/** Runs `work` under the tick lock, which is freed even when it throws. */
export async function withTickLock(
  context: ShiftContext,
  work: (locked: LockedTick) => Promise<Omit<TickResult, 'spawned'>>,
): Promise<TickResult> {
  const { ports, journal } = context
  const [tick, self] = [ports.newId(), await ports.processes.self()]
  const held = hostOf(await journal.state(), ports.host).claim
  const deadTick = held && (await isGone(ports, held.holder)) ? held.tick : undefined
  const claimed = await journal.transact(actorOf(ports, 'watcher'), (shift, now) =>
    claimLock(shift, { tick, holder: self }, deadTick, now),
  )
  if (claimed.length === 0)
    return endTick(context, tick, { action: 'busy', reason: 'another tick holds the lock', spawned: [] })

  const spawned: string[] = []
  let appended = 0
  const transact: typeof journal.transact = async (...args) => {
    const events = await journal.transact(...args)
    appended += events.length
    return events
  }
  const decide: LockedTick['decide'] = (part, rule) =>
    transact(actorOf(ports, part), (shift, now) => (holdsLock(shift, ports.host, tick, now) ? rule(shift, now) : []))
  const locked: LockedTick = {
    ...context,
    journal: { ...journal, transact },
    tick,
    self,
    spawned,
    appended: () => appended,
    decide,
  }
  const result = await withHeartbeat(context, () => work(locked)).catch(async (error) => {
    const failed: TickResult = { action: 'ticked', reason: `failed: ${messageOf(error)}`, spawned }
    await endTick(context, tick, failed).catch((also) => ports.warn(messageOf(also)))
    throw error
  })
  return endTick(context, tick, { ...result, spawned })
}
