// What an imported task and its issue owe each other.
import { type Refusal, refusal } from '../../events/refusals.js'
import type { Task } from '../../events/task.js'
import { isMerged } from '../../projections/shift/lookups.js'
import type { Shift } from '../../projections/shift/state.js'
import type { PlanFacts } from './eligibility.js'

/** The issue whose closing would withdraw this task. Once its work has merged, that may well be what closed it. */
export function watchedIssueOf(shift: Shift, task: Task, facts?: PlanFacts): string | undefined {
  if (shift.openedAt && shift.policy < 2) return undefined
  const earlier = facts?.earlier.get(task.id)
  const hasMerged = earlier?.hasMerged || shift.merges.some((merge) => merge.task === task.id)
  return hasMerged || earlier?.undone || shift.tasks.get(task.id)?.undone ? undefined : task.importedFrom
}

export function refuseWithdrawn(shift: Shift, task: Task, facts?: PlanFacts): Refusal | undefined {
  const issue = task.importedFrom && watchedIssueOf(shift, task, facts)
  if (!issue || !(shift.blockers.get(issue)?.closed || facts?.closedIssues.has(issue))) return undefined
  return refusal('issue-closed', `withdrawn, as its issue was closed: ${issue}`)
}

/** The merged tasks whose issues may still be open. A tick tries each once, and a person's command tries `again`. */
export function issuesToClose(shift: Shift, again = false): { task: string; issue: string }[] {
  if (shift.policy < 2) return []
  return [...shift.tasks.values()].flatMap((task) => {
    const [issue, tried] = [task.document.importedFrom, task.result?.issueClosing]
    return issue && isMerged(task) && (!tried || (again && tried.failure)) ? { task: task.id, issue } : []
  })
}
