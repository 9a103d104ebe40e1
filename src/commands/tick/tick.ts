import type { Refusal } from '../../events/refusals.js'
import type { Shift } from '../../projections/shift/state.js'
import { plural } from '../../projections/text.js'
import { refuseGrant } from '../../rules/grant.js'
import { nextSteps } from '../../rules/next-steps.js'
import { withdrawMerges } from '../close-out/withdraw.js'
import { findHandle, type ShiftRef } from '../handle.js'
import { reapLeases } from '../sessions/reap.js'
import { closeInTurn } from '../shift/close.js'
import { openShift } from '../shift/open.js'
import { lookForStop } from '../shift/stop-files.js'
import { beginLedger, endTick, type TickResult, type Turn, takeTurn } from '../shift/turn.js'
import type { World } from '../world.js'
import { takeSteps } from './steps.js'
import { readTerms } from './terms.js'

export interface Tick extends TickResult {
  /** Why the brief did not open a shift. */
  refusal?: Refusal
}

export const stopped: TickResult = { action: 'stopped', reason: 'a STOP is in force', spawned: [] }

interface TickOptions {
  /** Close the shift as soon as nothing more can happen without a person, and not only at `review-at`. */
  closeWhenDone?: boolean
}

function summaryOf({ spawned }: Turn, shift: Shift): string {
  const started = spawned.length > 0 ? `started ${spawned.join(', ')}` : 'started nothing'
  return `${started}; ${plural(shift.live.size, 'lease')} live`
}

async function work(turn: Turn, { closeWhenDone }: TickOptions): Promise<Omit<TickResult, 'spawned'>> {
  const { world, journal } = turn
  const config = (await journal.state()).closed ? await turn.mind.config() : await readTerms(turn)
  if (!config) await reapLeases(turn)
  const planned = config ? await takeSteps(turn, config) : 0
  const refused = refuseGrant(await journal.state(), world.host, world.clock.now())
  if (refused?.code === 'stopped') return stopped
  await closeInTurn(turn, config, (latest, now) => {
    // A person's merge since the last plan may have freed a task.
    const facts = { host: world.host, closeWhenDone, mustPlan: latest.milestone > planned }
    return nextSteps(latest, facts, now).steps.find((step) => step.kind === 'close')?.reason
  })
  const shift = await journal.state()
  if (refused)
    return { action: 'idle', reason: shift.closed ? `${refused.reason}, and the shift is closed` : refused.reason }
  return { action: 'ticked', reason: shift.closed ? `closed: ${shift.closed.reason}` : summaryOf(turn, shift) }
}

/** One turn of the watcher: STOP; the brief; the lock; reap; plan; caps; lease; spawn; then the close-outs. */
export async function tick(world: World, ref: ShiftRef, options: TickOptions = {}): Promise<Tick> {
  const known = await findHandle(world, ref)
  if (!known && (await world.home.stopFile(ref.slot))) return stopped
  const handle = known ?? (await openShift(world, ref))
  if ('code' in handle) return { action: 'idle', reason: handle.reason, spawned: [], refusal: handle }
  if (!handle.claim.open) return { action: 'idle', reason: 'the shift is closed', spawned: [] }
  await beginLedger(handle)
  const result = (await lookForStop(handle))
    ? await endTick(handle, world.newId(), stopped)
    : await takeTurn(handle, (turn) => work(turn, options))
  if (result.action === 'stopped') await withdrawMerges(handle)
  return result
}
