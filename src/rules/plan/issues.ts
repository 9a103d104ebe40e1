// What an imported task and its issue owe each other.
import { type Refusal, refusal } from '../../events/refusals.js'
import type { Task } from '../../events/task.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { isMerged } from '../../projections/shift/lookups.js'
import type { Shift } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/shift/task-status.js'
import type { PlanFacts } from './eligibility.js'

/** The issue whose closing would withdraw this task. Once its work has merged, that may well be what closed it. */
export function watchedIssueOf(shift: Shift, task: Task, facts?: PlanFacts): string | undefined {
  if (shift.openedAt && shift.policy < 2) return undefined
  const earlier = facts?.earlier.get(task.id)
  const hasMerged = earlier?.hasMerged || shift.merges.some((merge) => merge.task === task.id)
  return hasMerged || earlier?.undone || shift.tasks.get(task.id)?.undone ? undefined : task.importedFrom
}

const withdrawal = (issue: string): Refusal => refusal('issue-closed', `withdrawn, as its issue was closed: ${issue}`)

export function refuseWithdrawn(shift: Shift, task: Task, facts?: PlanFacts): Refusal | undefined {
  const issue = task.importedFrom && watchedIssueOf(shift, task, facts)
  return issue && (shift.blockers.get(issue)?.closed || facts?.closedIssues.has(issue)) ? withdrawal(issue) : undefined
}

/** The issues of finished work that has neither merged nor been withdrawn. */
export function awaitedIssues(shift: Shift): { task: string; issue: string }[] {
  return [...shift.tasks.values()].flatMap((task) => {
    const issue = watchedIssueOf(shift, task.document)
    const isAwaited = task.phase === 'finished' && unmergedOf(task).length > 0 && task.hold?.code !== 'issue-closed'
    return issue && isAwaited ? { task: task.id, issue } : []
  })
}

export function recordWithdrawn(shift: Shift, task: string): NewEvent[] {
  const issue = awaitedIssues(shift).find((it) => it.task === task)?.issue
  if (!issue) return []
  return [
    { type: 'blocker.seen', data: { blocker: issue, closed: true } },
    { type: 'merge.refused', data: { task, ...withdrawal(issue), waiting: false } },
  ]
}

/** The merged tasks whose issues may still be open. A tick tries each once, and a person's command tries `again`. */
export function issuesToClose(shift: Shift, again = false): { task: string; issue: string }[] {
  if (shift.policy < 2) return []
  return [...shift.tasks.values()].flatMap((task) => {
    const [issue, tried] = [task.document.importedFrom, task.result?.issueClosing]
    return issue && isMerged(task) && (!tried || (again && tried.failure)) ? { task: task.id, issue } : []
  })
}
