import type { Brief } from '../../events/brief.js'
import { dollars, plural } from '../../text/wording.js'
import { liveLeases } from './lookups.js'
import type { Lease, Shift } from './state.js'

/** A cap on what sessions use. It counts in whole units, so that the order of a sum cannot change a decision. */
export interface Budget {
  key: 'token-budget' | 'cost-budget'
  limit(brief: Brief): number | null
  /** Null when nothing was measured. */
  usedBy(lease: Lease): number | null
  reservedBy(lease: Lease): number
  /** What a session is taken to use until one has been measured. */
  guess: number
  words(units: number): string
}

const microsPerDollar = 1_000_000
const toMicros = (usd: number): number => Math.round(usd * microsPerDollar)
export const toUsd = (micros: number): number => micros / microsPerDollar

/** Null when none is known. */
export function sumOfKnown(values: (number | null | undefined)[]): number | null {
  return values.reduce<number | null>((sum, value) => (value == null ? sum : (sum ?? 0) + value), null)
}

export function tokensOf(lease: Lease): number | null {
  return sumOfKnown([lease.metered?.tokens, lease.reportedTokens])
}

/** The agent's own figure, else its tokens at its prices. Those not known to be input count as output. */
function microsOf(lease: Lease): number | null {
  const { metered, agent } = lease
  if (metered?.costUsd != null) return toMicros(metered.costUsd)
  const tokens = tokensOf(lease)
  if (!agent?.prices || tokens === null) return null
  const { input, output, cacheRead } = agent.prices
  const read = metered?.inputTokens ?? 0
  return Math.round(read * input + (tokens - read) * output + (metered?.cacheReadTokens ?? 0) * cacheRead)
}

/** In dollars. Null when none of them has a known cost. */
export function costOf(leases: Lease[]): number | null {
  const micros = sumOfKnown(leases.map(microsOf))
  return micros === null ? null : toUsd(micros)
}

export function costOfTask(shift: Shift, id: string): number | null {
  return costOf([...shift.leases.values()].filter(({ task }) => task === id))
}

/** The tasks with a merge that was not reverted, and what all their sessions in this shift cost. */
export function mergedTaskCosts(shift: Shift): { id: string; costUsd: number | null }[] {
  const merged = new Set(shift.merges.filter((merge) => !merge.reverted).map((merge) => merge.task))
  return [...merged].map((id) => ({ id, costUsd: costOfTask(shift, id) }))
}

export const tokenBudget: Budget = {
  key: 'token-budget',
  limit: (brief) => brief.tokenBudget,
  usedBy: tokensOf,
  reservedBy: (lease) => lease.reservedTokens,
  guess: 200_000,
  words: (tokens) => plural(tokens, 'token'),
}

/** In millionths of a dollar. */
export const costBudget: Budget = {
  key: 'cost-budget',
  limit: (brief) => (brief.costBudget === undefined ? null : toMicros(brief.costBudget)),
  usedBy: microsOf,
  reservedBy: (lease) => toMicros(lease.reservedUsd ?? 0),
  guess: toMicros(2),
  words: (micros) => dollars(toUsd(micros)),
}

export function budgetsOf(brief: Brief): Budget[] {
  return [tokenBudget, costBudget].filter((budget) => budget.limit(brief) !== null)
}

export function spent(shift: Shift, budget: Budget): number | null {
  return sumOfKnown([...shift.leases.values()].map(budget.usedBy))
}

/** What is spent, and what the live sessions still have reserved. */
export function committed(shift: Shift, budget: Budget): number {
  const unspent = liveLeases(shift).map((lease) => Math.max(0, budget.reservedBy(lease) - (budget.usedBy(lease) ?? 0)))
  return sumOfKnown([spent(shift, budget), ...unspent]) ?? 0
}
