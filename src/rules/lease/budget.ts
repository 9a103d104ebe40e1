import type { Grant } from '../../events/lease.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import { sessionsOf } from '../../projections/shift/counters.js'
import {
  type Budget,
  budgetsOf,
  committed,
  costBudget,
  spent,
  tokenBudget,
  toUsd,
} from '../../projections/shift/spending.js'
import type { Lease, Shift } from '../../projections/shift/state.js'

/** Running workers may finish a little over the budget, since ending them would waste what they have spent. */
export const runawayFactor = 1.25

/** A session that was cut short, or that only drafted tasks, says little about what a task takes. */
function isTypical({ role, end }: Lease): boolean {
  return end !== null && end.outcome !== 'paused' && end.outcome !== 'interrupted' && role !== 'decompose'
}

/** The mean of this shift's finished sessions. A mere guess is cut to what is left. */
function estimate(shift: Shift, budget: Budget): number {
  const limit = budget.limit(shift.brief)
  if (limit === null) return 0
  const measured = sessionsOf(shift).flatMap((lease) => (isTypical(lease) && budget.usedBy(lease)) || [])
  if (measured.length === 0) return Math.min(budget.guess, Math.max(0, limit - (spent(shift, budget) ?? 0)))
  return Math.min(limit, Math.ceil(measured.reduce((sum, used) => sum + used) / measured.length))
}

/** What a new session reserves under each budget. */
export function reservationsOf(shift: Shift): Pick<Grant, 'reservedTokens' | 'reservedUsd'> {
  const reservedUsd = toUsd(estimate(shift, costBudget))
  return { reservedTokens: estimate(shift, tokenBudget), ...(reservedUsd > 0 && { reservedUsd }) }
}

export function refuseBudget(shift: Shift, budget: Budget): Refusal | undefined {
  const limit = budget.limit(shift.brief)
  if (limit === null) return undefined
  if ((spent(shift, budget) ?? 0) >= limit) return refusal(budget.key, `the budget of ${budget.words(limit)} is spent`)
  if (committed(shift, budget) + estimate(shift, budget) <= limit) return undefined
  return refusal(budget.key, `another session would not fit in the budget of ${budget.words(limit)}`)
}

/** Whether this session spends under a budget that is far overrun. `lease` may have used more than the ledger knows. */
export function isRunaway(shift: Shift, lease: Lease): boolean {
  const recorded = shift.leases.get(lease.lease) ?? lease
  return budgetsOf(shift.brief).some((budget) => {
    const own = budget.usedBy(lease) ?? 0
    const others = (spent(shift, budget) ?? 0) - (budget.usedBy(recorded) ?? 0)
    return own > 0 && own + others > (budget.limit(shift.brief) ?? 0) * runawayFactor
  })
}
