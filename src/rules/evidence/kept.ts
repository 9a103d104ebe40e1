import { isRecheck } from '../../projections/shift/lookups.js'
import type { Lease, Shift } from '../../projections/shift/state.js'

/** A failure is judged by a second run, which a new checkout keeps clear of whatever a kept one may lack. */
export function usesKeptCheckout(shift: Shift, lease: Lease): boolean {
  const evidence = shift.tasks.get(lease.task)?.result?.evidence ?? []
  const hasFailed = evidence.some(({ kind, passed }) => (kind === 'check' || kind === 'witness') && passed === false)
  return lease.checkoutNumber !== undefined && !isRecheck(lease) && !hasFailed
}
