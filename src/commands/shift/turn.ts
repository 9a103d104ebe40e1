import { basename } from 'node:path'
import type { ProcessId } from '../../events/values.js'
import type { DataOf, NewEvent } from '../../events/vocabulary.js'
import { messageOf } from '../../failure.js'
import { hostOf } from '../../projections/shift/lookups.js'
import type { Shift } from '../../projections/shift/state.js'
import { clip } from '../../projections/text.js'
import { decideOpening } from '../../rules/amend.js'
import { claimLock, holdsLock } from '../../rules/tick-lock.js'
import type { Handle } from '../handle.js'
import { attending } from '../hosts/attend.js'
import { requireWholeLedger } from '../hosts/copy.js'
import { actorOf, type World } from '../world.js'
import { shownPath } from './read-brief.js'
import { writeViews } from './views.js'

export type TickResult = Pick<DataOf<'tick.ended'>, 'action' | 'reason' | 'spawned'>

/** A shift in the hands of the tick that holds its lock. */
export interface Turn extends Handle {
  tick: string
  self: ProcessId
  /** The tasks that it has started work on. */
  spawned: string[]
  /** How many events it has appended. The ledger's head moves with every worker's report too. */
  appended(): number
  /** Decides as the lock's holder: nothing, once the lock is lost. Returns what was appended. */
  decide(part: Parameters<typeof actorOf>[1], rule: (shift: Shift, now: number) => NewEvent[]): Promise<NewEvent[]>
}

/** Whether the maker of a claim or an intent has stopped acting on it. One process takes one turn at a time. */
export async function isGone({ processes }: World, holder: ProcessId): Promise<boolean> {
  const self = await processes.self()
  const isSelf = holder.host === self.host && holder.pid === self.pid && holder.start === self.start
  return isSelf || (await processes.probe(holder)) === 'gone'
}

/** Completes a claim on the home ledger, whose maker may have died before it got here. */
export async function beginLedger(handle: Handle): Promise<void> {
  const { world, claim, journal } = handle
  await requireWholeLedger(handle)
  const data = {
    slot: claim.slot,
    mind: basename(claim.mind),
    briefPath: shownPath(claim.mind, claim.brief),
    brief: claim.grant,
  }
  await journal.transact(actorOf(world, 'watcher'), (shift) => decideOpening(shift, data))
}

export async function endTick(handle: Handle, tick: string, result: TickResult): Promise<TickResult> {
  const { world, journal } = handle
  const data = { tick, host: world.host, ...result, reason: clip(result.reason, 1000) }
  const [ended] = await journal.transact(actorOf(world, 'watcher'), () => [{ type: 'tick.ended', data }])
  await writeViews(handle, `${ended?.at} ${result.action}: ${result.reason}`).catch((error) =>
    world.warn(messageOf(error)),
  )
  return result
}

/** Runs `work` under the tick lock, which is freed even when it throws. */
export async function takeTurn(
  handle: Handle,
  work: (turn: Turn) => Promise<Omit<TickResult, 'spawned'>>,
): Promise<TickResult> {
  const { world, journal } = handle
  const [tick, self] = [world.newId(), await world.processes.self()]
  const held = hostOf(await journal.state(), world.host).claim
  const deadTick = held && (await isGone(world, held.holder)) ? held.tick : undefined
  const claimed = await journal.transact(actorOf(world, 'watcher'), (shift, now) =>
    claimLock(shift, { tick, holder: self }, deadTick, now),
  )
  if (claimed.length === 0)
    return endTick(handle, tick, { action: 'busy', reason: 'another tick holds the lock', spawned: [] })

  const spawned: string[] = []
  let appended = 0
  const transact: typeof journal.transact = async (...args) => {
    const events = await journal.transact(...args)
    appended += events.length
    return events
  }
  const decide: Turn['decide'] = (part, rule) =>
    transact(actorOf(world, part), (shift, now) => (holdsLock(shift, world.host, tick, now) ? rule(shift, now) : []))
  const turn: Turn = {
    ...handle,
    journal: { ...journal, transact },
    tick,
    self,
    spawned,
    appended: () => appended,
    decide,
  }
  const result = await attending(handle, () => work(turn)).catch(async (error) => {
    const failed: TickResult = { action: 'ticked', reason: `failed: ${messageOf(error)}`, spawned }
    await endTick(handle, tick, failed).catch((also) => world.warn(messageOf(also)))
    throw error
  })
  return endTick(handle, tick, { ...result, spawned })
}
