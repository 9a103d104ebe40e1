import type { ProcessId } from '../../events/values.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { limits, second } from '../../limits.js'
import { hostOf } from '../../projections/shift/lookups.js'
import type { Intent, Shift } from '../../projections/shift/state.js'

/** Two processes of one machine can read its clock this far apart around a small correction. */
const clockSlack = 2 * second

function isCurrent(claim: Intent, now: number): boolean {
  const age = now - Date.parse(claim.at)
  return age > -clockSlack && age < limits.tickClaimMs
}

/** The fence: a tick whose claim has lapsed, or was taken over, is granted nothing more. */
export function holdsLock(shift: Shift, host: string, tick: string, now: number): boolean {
  const { claim } = hostOf(shift, host)
  // safeguard: the fence on a stale tick
  return claim?.tick === tick && isCurrent(claim, now)
}

/** `deadTick` is a claim whose holder was seen to be gone. Nothing is decided while another tick holds the lock. */
export function claimLock(
  shift: Shift,
  claim: { tick: string; holder: ProcessId },
  deadTick: string | undefined,
  now: number,
): NewEvent[] {
  const held = hostOf(shift, claim.holder.host).claim
  // safeguard: the tick lock
  if (held && held.tick !== deadTick && isCurrent(held, now)) return []
  return [{ type: 'tick.started', data: claim }]
}
