import { code } from '../../text/markdown.js'
import { dollars, plural } from '../../text/wording.js'
import { sessionsOf } from '../shift/counters.js'
import { costOf, mergedTaskCosts } from '../shift/spending.js'
import type { Shift } from '../shift/state.js'

const tasksNamed = 50

/** A sum that lacks some sessions says so. */
export function costWords(shift: Shift): string {
  const total = costOf([...shift.leases.values()])
  const { costBudget } = shift.brief
  const budget = costBudget === undefined ? '' : ` of ${dollars(costBudget)}`
  if (total === null) return 'unknown'
  const unknown = sessionsOf(shift).filter((lease) => lease.end && costOf([lease]) === null).length
  return `${dollars(total)}${budget}${unknown > 0 ? `, and ${plural(unknown, 'session')} of unknown cost` : ''}`
}

/** The dearest first. */
export function costOfMerged(shift: Shift): string[] {
  const [merged, total] = [mergedTaskCosts(shift), costOf([...shift.leases.values()])]
  if (total === null || merged.length === 0) return []
  const named = merged
    .toSorted((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0))
    .slice(0, tasksNamed)
    .map(({ id, costUsd }) => `${code(id)} ${costUsd === null ? 'unknown' : dollars(costUsd)}`)
  const more = merged.length > named.length ? ', …' : ''
  return [
    `Cost for each merged task: ${dollars(total / merged.length)}, unmerged work included; their own: ${named.join(', ')}${more}`,
  ]
}
