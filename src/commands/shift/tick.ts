import type { Refusal } from '../../events/refusals.js'
import type { Shift } from '../../projections/shift/state.js'
import { refuseGrant } from '../../rules/shift/grant.js'
import { nextSteps } from '../../rules/shift/next-steps.js'
import { reapLeases } from '../lease/reap.js'
import { withdrawMerges, withdrawUnrecorded } from '../merge/withdraw.js'
import type { Ports } from '../ports.js'
import { closeInTick } from './close.js'
import { findContext, type ShiftContext, type ShiftRef } from './context.js'
import { openShift } from './open.js'
import { type Pacing, takeSteps } from './steps.js'
import { checkForStop } from './stop-files.js'
import { readTerms } from './terms.js'
import { beginLedger, endTick, type LockedTick, type TickResult, withTickLock } from './tick-lock.js'

export interface Tick extends TickResult {
  /** Why the brief did not open a shift. */
  refusal?: Refusal
}

export const stopped: TickResult = { action: 'stopped', reason: 'a STOP is in force', spawned: [] }

interface TickOptions {
  /** Close the shift as soon as nothing more can happen without a person, and not only at `review-at`. */
  closeWhenDone?: boolean
  pacing?: Pacing
}

function summaryOf({ spawned }: LockedTick, shift: Shift): string {
  const started = spawned.length > 0 ? `started ${spawned.join(', ')}` : 'started nothing'
  return `${started}; ${shift.live.size} running`
}

async function work(locked: LockedTick, { closeWhenDone, pacing }: TickOptions): Promise<Omit<TickResult, 'spawned'>> {
  const { ports, journal } = locked
  const config = (await journal.state()).closed ? await locked.mind.config() : await readTerms(locked)
  if (!config) {
    await withdrawMerges(locked)
    await reapLeases(locked)
  }
  const planned = config ? await takeSteps(locked, config, pacing) : 0
  const refused = refuseGrant(await journal.state(), ports.host, ports.clock.now())
  if (refused?.code === 'stopped') return stopped
  if (planned === undefined) return { action: 'ticked', reason: summaryOf(locked, await journal.state()) }
  await closeInTick(locked, config, (latest, now) => {
    // A person's merge since the last plan may have freed a task.
    const facts = { host: ports.host, closeWhenDone, mustPlan: latest.milestone > planned }
    return nextSteps(latest, facts, now).steps.find((step) => step.kind === 'close')?.reason
  })
  const shift = await journal.state()
  if (refused)
    return { action: 'idle', reason: shift.closed ? `${refused.reason}, and the shift is closed` : refused.reason }
  return { action: 'ticked', reason: shift.closed ? `closed: ${shift.closed.reason}` : summaryOf(locked, shift) }
}

async function findsStop(context: ShiftContext): Promise<boolean> {
  try {
    await beginLedger(context)
    return await checkForStop(context)
  } catch (error) {
    if (await context.ports.home.stopFile(context.claim.slot)) await withdrawUnrecorded(context)
    throw error
  }
}

/** One turn of the watcher: STOP; the brief; the lock; reap; plan; caps; lease; spawn; then the close-outs. */
export async function tick(ports: Ports, ref: ShiftRef, options: TickOptions = {}): Promise<Tick> {
  const known = await findContext(ports, ref)
  if (!known && (await ports.home.stopFile(ref.slot))) return stopped
  const context = known ?? (await openShift(ports, ref))
  if ('code' in context) return { action: 'idle', reason: context.reason, spawned: [], refusal: context }
  if (!context.claim.open) return { action: 'idle', reason: 'the shift is closed', spawned: [] }
  const result = (await findsStop(context))
    ? await endTick(context, ports.newId(), stopped)
    : await withTickLock(context, (locked) => work(locked, options))
  if (result.action === 'stopped') await withdrawMerges(context)
  return result
}
