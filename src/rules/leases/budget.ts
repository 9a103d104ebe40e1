import type { Refusal } from '../../events/refusals.js'
import { refusal } from '../../events/refusals.js'
import { capsOf, sessionsOf, spentTokens, tokensOf } from '../../projections/counters.js'
import type { Lease, Shift } from '../../projections/shift/state.js'
import { plural } from '../../projections/text.js'

const tokensBeforeAnyMeasure = 200_000
/** Running workers may finish a little over the budget, since ending them would waste what they have spent. */
const runawayFactor = 1.25

/** A session that was cut short, or that only drafted tasks, says little about what a task takes. */
function isTypical({ role, end }: Lease): boolean {
  return end !== null && end.outcome !== 'paused' && end.outcome !== 'interrupted' && role !== 'decompose'
}

/** What a new session reserves: the mean of this shift's finished ones. A mere guess is cut to what is left. */
export function estimateTokens(shift: Shift): number {
  const budget = shift.brief.tokenBudget
  if (budget === null) return 0
  const measured = sessionsOf(shift).flatMap((lease) => (isTypical(lease) && tokensOf(lease)) || [])
  if (measured.length === 0) return Math.min(tokensBeforeAnyMeasure, Math.max(0, budget - (spentTokens(shift) ?? 0)))
  return Math.min(budget, Math.ceil(measured.reduce((sum, tokens) => sum + tokens) / measured.length))
}

export function refuseBudget(shift: Shift): Refusal | undefined {
  const { used, limit } = capsOf(shift).tokens
  if (limit === null) return undefined
  if ((spentTokens(shift) ?? 0) >= limit)
    return refusal('token-budget', `the budget of ${plural(limit, 'token')} is spent`)
  if (used + estimateTokens(shift) <= limit) return undefined
  return refusal('token-budget', `another session would not fit in the budget of ${plural(limit, 'token')}`)
}

export function isRunaway(shift: Shift, unrecorded: number): boolean {
  const budget = shift.brief.tokenBudget
  return budget !== null && (spentTokens(shift) ?? 0) + unrecorded > budget * runawayFactor
}
