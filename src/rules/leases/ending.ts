import type { Ending } from '../../events/session.js'
import type { Timing } from '../../events/values.js'
import { second } from '../../limits.js'
import { tokensOf } from '../../projections/counters.js'
import type { Lease, Shift } from '../../projections/shift/state.js'
import { isRunaway } from './budget.js'

/** An agent gives its final usage after it has said `done`, so even a grace of 0 leaves it this long. */
const lastWords = 3 * second

export function isPastLate(shift: Shift, timing: Timing, now: number): boolean {
  return now >= Date.parse(shift.brief.reviewAt) + timing.late
}

/**
 * Why the ledger wants a running session ended. `lingering` is the time awake since it said that it had finished, and
 * `unrecorded` the tokens that it has used and the ledger could not take.
 */
export function endingOf(
  shift: Shift,
  lease: Lease,
  timing: Timing,
  lingering: number,
  now: number,
  unrecorded = 0,
): Ending | undefined {
  if (lease.end) return 'orphaned'
  if (shift.stop?.kill) return 'stopped'
  if (shift.closing || isPastLate(shift, timing, now)) return 'expired'
  if (lease.finishedAt && lingering >= Math.max(timing.grace, lastWords)) return 'lingered'
  if (!lease.finishedAt && (tokensOf(lease) || unrecorded) && isRunaway(shift, unrecorded)) return 'runaway'
  return undefined
}
