import { isDropped, isReverted } from '../../projections/shift/lookups.js'
import { standingOf } from '../../projections/shift/standing.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/shift/task-status.js'

/** What a task left on its branch in one repo. `commit` is its merge, if that is on record. */
export interface FinishedWork {
  task: string
  repo: string
  base?: string
  from: string
  head: string
  commit?: string
}

function finishedWorkOf(shift: Shift, task: TaskRecord): FinishedWork[] {
  const { id, phase, result, lease, rechecker } = task
  const standing = standingOf(shift, task)
  const isSettled = standing === 'merged' || standing === 'done'
  // After the close, a person may have merged it by hand. Git is asked about that.
  if (!result || phase !== 'finished' || lease || rechecker || isReverted(task) || !(isSettled || shift.closed))
    return []
  return result.heads.flatMap(({ repo, head }) => {
    const change = result.changes.find((it) => it.repo === repo)
    if (!change) return isSettled ? { task: id, repo, from: head, head } : []
    const { base, from, merge } = change
    return { task: id, repo, base, from, head: merge?.head ?? change.head, ...(merge && { commit: merge.commit }) }
  })
}

/**
 * The work whose branch may go once git finds it in the base, and the branches that unmerged work is to merge into.
 * `shifts` come oldest first, and the last to have a task has the word on its branch.
 */
export function finishedWork(shifts: Shift[]): { works: FinishedWork[]; bases: Set<string> } {
  const latest = new Map(shifts.flatMap((shift) => [...shift.tasks.values()].map((task) => [task.id, { shift, task }])))
  const live = [...latest.values()].filter(({ task }) => !isDropped(task))
  return {
    works: live.flatMap(({ shift, task }) => finishedWorkOf(shift, task)),
    bases: new Set(live.flatMap(({ task }) => unmergedOf(task).map(({ base }) => base))),
  }
}
