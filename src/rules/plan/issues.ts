// What an imported task and its issue owe each other.
import { type Refusal, refusal } from '../../events/refusals.js'
import type { Task } from '../../events/task.js'
import { isDropped, isMerged, isReverted } from '../../projections/shift/lookups.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/shift/task-status.js'
import { decideDrop } from '../review/drop.js'
import type { PlanFacts } from './eligibility.js'

export interface OnIssue {
  task: string
  issue: string
}

/**
 * The issue whose closing would withdraw this task. There is none once its work has merged, which may well be what
 * closed it, nor once a person has brought the task back after a drop.
 */
export function watchedIssueOf(shift: Shift, task: Task, facts?: PlanFacts): string | undefined {
  if (shift.openedAt && shift.policy < 2) return undefined
  const [record, earlier] = [shift.tasks.get(task.id), facts?.earlier.get(task.id)]
  const hasMerged = earlier?.hasMerged || shift.merges.some((merge) => merge.task === task.id)
  const isBack = record ? record.undone && !isDropped(record) : earlier?.undone && earlier.state !== 'dropped'
  return hasMerged || isBack ? undefined : task.importedFrom
}

export function refuseWithdrawn(shift: Shift, task: Task, facts?: PlanFacts): Refusal | undefined {
  const issue = task.importedFrom && watchedIssueOf(shift, task, facts)
  if (!issue || !(shift.blockers.get(issue)?.closed || facts?.closedIssues.has(issue))) return undefined
  return refusal('issue-closed', `withdrawn, as its issue was closed: ${issue}`)
}

/** It is withdrawn, and no merge of its pull request that we have yet to see can be what closed the issue. */
export function isUnwanted(shift: Shift, task: TaskRecord | undefined): boolean {
  if (!task || !refuseWithdrawn(shift, task.document)) return false
  const published = unmergedOf(task).filter(({ publishedAt }) => publishedAt)
  const isSeen = task.phase === 'finished' && published.length > 0
  return isSeen ? published.every(({ stale }) => !stale) : !task.reviews?.pulls.size
}

function issuesOf(shift: Shift, isWanted: (task: TaskRecord) => boolean): OnIssue[] {
  if (shift.policy < 2) return []
  return [...shift.tasks.values()].flatMap((task) => {
    const issue = task.document.importedFrom
    return issue && !task.takenUpIn && isWanted(task) ? { task: task.id, issue } : []
  })
}

/** It is parked or sent back, so no poll looks at the pull request that it has. */
function isSetAside({ phase, reviews }: TaskRecord): boolean {
  return phase !== 'finished' && phase !== 'working' && !!reviews?.pulls.size
}

/** Those of work that has been handed in, and has yet to merge. */
export function awaitedIssues(shift: Shift): OnIssue[] {
  return issuesOf(
    shift,
    (task) =>
      (task.phase === 'finished' ? unmergedOf(task).length > 0 : isSetAside(task)) &&
      !!watchedIssueOf(shift, task.document),
  )
}

/** The withdrawn tasks that have begun, and can now be dropped. */
export function tasksToWithdraw(shift: Shift): OnIssue[] {
  const isOver = (task: TaskRecord): boolean =>
    isSetAside(task) ? !!refuseWithdrawn(shift, task.document) : isUnwanted(shift, task)
  return issuesOf(shift, (task) => !isDropped(task) && isOver(task) && !('code' in decideDrop(shift, task.id, null)))
}

/** The merged tasks whose issues may still be open. A tick tries each once, and a person's command tries `again`. */
export function issuesToClose(shift: Shift, again = false): OnIssue[] {
  return issuesOf(shift, (task) => {
    const tried = task.result?.issueClosing
    return isMerged(task) && (!tried || (again && !!tried.failure))
  })
}

/** Each is tried only once, since a later shift may merge the task again. */
export function issuesToReopen(shift: Shift): OnIssue[] {
  return issuesOf(shift, (task) => isReverted(task) && !task.result?.issueReopening)
}

export function isIssueDue(shift: Shift): boolean {
  return [tasksToWithdraw, issuesToClose, issuesToReopen].some((due) => due(shift).length > 0)
}
