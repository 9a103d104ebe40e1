import type { Brief } from '../../events/brief.js'
import { taskIdOf } from '../../events/task.js'
import { minute } from '../../limits.js'
import { parentIdsOf } from '../../projections/merge/stack.js'
import { followUpsOf, idOfDraft } from '../../projections/review/follow-up.js'
import { type Standing, standingOf } from '../../projections/shift/standing.js'
import type { Shift } from '../../projections/shift/state.js'

const goesOn: Standing[] = ['waiting', 'running', 'unfinished', 'sent back', 'abandoned']
const awaitsMerge: Standing[] = ['ready to merge', 'held', 'failing']

/**
 * The tasks that another night should go on with, in the last brief's order: those that it named and nobody began, and
 * those that a shift left unfinished or a person sent back, with the finished work that is stacked on them.
 * `shifts` come oldest first.
 */
export function unfinishedTasks(shifts: Shift[], last: Brief | undefined): string[] {
  const isUnfinished = new Map((last?.tasks ?? []).map((path) => [taskIdOf(path), true]))
  const tasks = new Map(shifts.flatMap((shift) => [...shift.tasks].map(([id, task]) => [id, { shift, task }] as const)))
  function isToGoOn(id: string): boolean {
    const { shift, task } = tasks.get(id) ?? {}
    const standing = shift && task && standingOf(shift, task)
    if (!task || !standing) return false
    return goesOn.includes(standing) || (awaitsMerge.includes(standing) && parentIdsOf(task).some(isToGoOn))
  }
  for (const draft of shifts.flatMap(followUpsOf)) isUnfinished.set(idOfDraft(draft), true)
  for (const id of tasks.keys()) isUnfinished.set(id, isToGoOn(id))
  return [...isUnfinished].flatMap(([id, is]) => (is ? id : []))
}

/** What a brief says besides its hours and its work. */
export type Terms = Pick<
  Brief,
  | 'maxWorkers'
  | 'maxSessions'
  | 'mergeCap'
  | 'tokenBudget'
  | 'reviewMinutes'
  | 'ralAllowance'
  | 'exclude'
  | 'lanes'
  | 'workerMode'
  | 'workerBackend'
> & { costBudget?: number | null }

/** A worker and its witness are a session each, and two more cover a retry or a repair. */
export const usualSessions = (tasks: number): number => Math.max(6, 2 * tasks + 2)

/** The last brief's terms. Its sessions grow with the tasks, unless the person chose their number. */
export function carriedTerms(last: Brief | undefined, tasks: number): Partial<Terms> {
  if (!last) return {}
  const { maxWorkers, mergeCap, tokenBudget, costBudget, reviewMinutes, ralAllowance, exclude, lanes } = last
  const { workerMode, workerBackend } = last
  const wasChosen = last.maxSessions !== usualSessions(last.tasks.length)
  const maxSessions = wasChosen ? last.maxSessions : Math.max(last.maxSessions, usualSessions(tasks))
  const caps = { maxWorkers, maxSessions, mergeCap, tokenBudget, costBudget, reviewMinutes, ralAllowance }
  return { ...caps, exclude, lanes, workerMode, workerBackend }
}

/** A longer pause between two acts ends a sitting. */
const longestPause = 10 * minute

/** How long a review took, going by the times of the person's acts. The reading before a sitting's first is a minute. */
export function measuredMinutes(acts: number[]): number {
  const spans = acts.map((at, index) => at - (acts[index - 1] ?? Number.NEGATIVE_INFINITY))
  return Math.round(spans.reduce((sum, span) => sum + (span > longestPause ? minute : Math.max(span, 0)), 0) / minute)
}
