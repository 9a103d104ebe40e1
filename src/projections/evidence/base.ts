// What is known of a repo's base. Its check runs under a lease that belongs to no task, and all tasks share the result.
import type { Change, Lease, Shift, TaskRecord } from '../shift/state.js'
import { currentCheck } from './lookups.js'

export function isBaseCheck({ gathers }: Pick<Lease, 'gathers'>): boolean {
  return gathers === 'base'
}

/** `shiftledger gather` reports results of its own. Any other plain command's verdict is its exit status. */
export function isGathering({ gathers }: Lease): boolean {
  return gathers === 'controls' || gathers === 'hunks'
}

export function baseChecksOf(shift: Shift, repo: string): Lease[] {
  return [...shift.leases.values()].filter((lease) => isBaseCheck(lease) && lease.heads[0]?.repo === repo)
}

/** The commit of the base that a change's latest check ran against. */
export function checkedAgainst(shift: Shift, task: TaskRecord, change: Change): string | undefined {
  if (change.candidate) return change.candidate.base ?? undefined
  return shift.leases.get(currentCheck(task, change)?.lease ?? '')?.checkouts[0]?.base
}

/** The checks of that commit, oldest first. Only one that was `released` has a verdict. */
export function checksOfBase(shift: Shift, task: TaskRecord, change: Change): Lease[] {
  const commit = checkedAgainst(shift, task, change)
  return baseChecksOf(shift, change.repo).filter(
    ({ checkouts, heads }) => commit === (checkouts[0]?.start ?? heads[0]?.head),
  )
}

/** How the check failed on that commit, if it did. */
export function failureOfBase(shift: Shift, task: TaskRecord, change: Change): Lease['exit'] | undefined {
  const exit = checksOfBase(shift, task, change).find(({ end }) => end?.outcome === 'released')?.exit
  return exit && (exit.code !== 0 || exit.ending) ? exit : undefined
}
