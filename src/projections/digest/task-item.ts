import type { PlanEntry } from '../../events/plan.js'
import { type RefusalCode, traitsOf } from '../../events/refusals.js'
import { clip } from '../../text/printable.js'
import { commandLine } from '../../text/shell.js'
import { clauses } from '../../text/wording.js'
import { currentWitness, needsRecheck } from '../evidence/lookups.js'
import { shortProofOf } from '../evidence/proof.js'
import { isOnSoundParents, tasksUnder } from '../merge/stack.js'
import { nextEvening, type TaskVerb, taskCommand } from '../review/commands.js'
import { isDropped, isMerged, isReverted, lastRefusal } from '../shift/lookups.js'
import { whyFailing } from '../shift/standing.js'
import type { Shift, TaskRecord } from '../shift/state.js'
import { awaitsKeeping, isComplete, type TaskStatus } from '../shift/task-status.js'
import { crashCause, crashesOf, keptFilesOf } from './evidence.js'

export type Next = 'merge' | 'read' | 'answer' | 'fix' | 'blocked' | 'done'

export interface AgendaItem {
  next: Next
  /** Null for what concerns the whole shift. */
  task: string | null
  /** Plain text, some of it a worker's: escape it where it is shown. */
  what: string
  command: string | null
}

const reasonChars = 300
const onTrust = 'not witnessed, so only its worker’s word completes it and frees any task that it blocked'

/** Holds for which `merge` is not the next thing to type. */
const nextByHold: Partial<Record<RefusalCode, [Next, TaskVerb]>> = {
  'guarded-files': ['read', 'show'],
  'tests-changed': ['read', 'show'],
  'changes-requested': ['read', 'show'],
  'review-comments': ['read', 'show'],
  edited: ['read', 'show'],
  undone: ['read', 'show'],
  'not-reviewed': ['merge', 'show'],
  flaky: ['read', 'recheck'],
  'control-unknown': ['fix', 'recheck'],
  'controls-pending': ['fix', 'recheck'],
}

function itemsFor(shift: Shift, task: string): (next: Next, what: string, verb: TaskVerb | null) => AgendaItem {
  return (next, what, verb) => ({ next, task, what, command: verb && taskCommand(shift, verb, task) })
}

function finishedItem(shift: Shift, task: TaskRecord, reason: string): AgendaItem | undefined {
  const item = itemsFor(shift, task.id)
  if (isReverted(task)) {
    const made = task.result?.changes.every(
      (change) => !change.merge?.reverted?.pullRequest || change.merge.reverted.commit,
    )
    return item('fix', made ? reason : 'merged; a pull request that reverts it was opened', 'retry')
  }
  if (isMerged(task)) return item('done', clauses(reason, shortProofOf(shift, task)), 'revert')
  const isOnTrust = !currentWitness(task) && !task.result?.needsProof
  if (isComplete(task)) return item('done', clauses(reason, isOnTrust ? onTrust : shortProofOf(shift, task)), null)
  if (!shift.closed && !shift.stop && (task.lease || task.hold?.waiting !== false)) return undefined
  const isOutside = task.hold && traitsOf(task.hold.code).next === 'person'
  const fault = isOutside ? task.hold?.reason : whyFailing(task)
  const keep = awaitsKeeping(task) && 'if no change was needed, `keep` completes it and frees any task that it blocks'
  if (fault) return item('fix', clauses(clip(fault, reasonChars), keep), isOutside ? 'explain' : 'retry')
  if (!isOnSoundParents(shift, task)) return item('blocked', reason, 'show')
  if (keep) return item('read', clauses(reason, keep, keptFilesOf(task)), 'keep')
  if (!task.result?.changes.length) return item('blocked', clauses(reason, keptFilesOf(task)), 'explain')
  const [next, verb] = (task.hold && nextByHold[task.hold.code]) ?? ['merge', 'merge']
  if (verb === 'merge' && tasksUnder(shift, task).length > 0)
    return item(next, clauses(reason, shortProofOf(shift, task)), 'merge --stack')
  return item(
    next,
    clauses(reason, shortProofOf(shift, task)),
    verb === 'merge' && needsRecheck(shift, task) ? 'recheck' : verb,
  )
}

function dueItem(shift: Shift, task: TaskRecord, reason: string): AgendaItem | undefined {
  const item = itemsFor(shift, task.id)
  const refusal = lastRefusal(shift, task.id)?.code
  const kept = keptFilesOf(task)
  if (refusal === 'needs-launch' && !shift.closed) return item('blocked', clauses(reason, kept), 'launch')
  if (task.refused.size > 0 && (shift.closed || refusal === 'spawn-refused')) {
    return item('fix', clauses(reason, kept), 'retry')
  }
  if (!shift.closed && !shift.stop) return undefined
  if (shift.closed && (task.due.cause === 'answer' || task.due.cause === 'retry')) {
    return {
      next: 'blocked',
      task: task.id,
      what: clauses(reason, 'it waits for the next shift'),
      command: nextEvening,
    }
  }
  if (task.due.cause === 'death') return item('fix', clauses(`crashed: ${crashCause(reason)}`, kept), 'retry')
  return item('blocked', clauses(`unfinished: ${reason}`, kept), 'explain')
}

function abandonment(shift: Shift, task: TaskRecord, reason: string): string {
  const end = shift.leases.get(task.workLease ?? '')?.end
  if (end?.outcome !== 'dead') return `abandoned: ${reason}`
  return `${crashesOf(task) ?? 'crashed'}, and was abandoned: ${clip(crashCause(end.reason), reasonChars)}`
}

/** What a person must do about a task that was leased; undefined while the shift is still seeing to it. */
export function leasedItem(shift: Shift, task: TaskRecord, taskStatus: TaskStatus): AgendaItem | undefined {
  const item = itemsFor(shift, task.id)
  const reason = clip(taskStatus.reason, reasonChars)
  if (isDropped(task) || task.takenUpIn) return undefined
  switch (task.phase) {
    case 'working':
      return undefined
    case 'due':
      return dueItem(shift, task, reason)
    case 'parked': {
      if (task.question) return item('answer', clip(task.question, reasonChars), 'answer')
      const state = shift.packets.get(task.packet ?? '')?.state
      return state === 'refused' || state === 'failed'
        ? item('answer', reason, 'answer')
        : item('blocked', reason, 'explain')
    }
    case 'abandoned':
      return item('fix', clauses(abandonment(shift, task, reason), keptFilesOf(task)), 'retry')
    case 'finished':
      return finishedItem(shift, task, reason)
  }
}

/** The same for a task that never was. A backlog task that was passed over asks nothing of anyone. */
export function plannedItem(shift: Shift, entry: PlanEntry, taskStatus: TaskStatus): AgendaItem | undefined {
  const item = itemsFor(shift, entry.id)
  const reason = clip(taskStatus.reason, reasonChars)
  const needsLaunch = entry.eligible && lastRefusal(shift, entry.id)?.code === 'needs-launch'
  if (needsLaunch && !shift.closed && !shift.launched.has(entry.id)) return item('blocked', reason, 'launch')
  if (entry.source !== 'named' || taskStatus.state !== 'skipped' || traitsOf(entry.code).next === 'nobody')
    return undefined
  // Its work is in the shift that did it, which a command finds when none is named.
  if (entry.code === 'finished-earlier')
    return { ...item('read', reason, null), command: commandLine('show', entry.id) }
  return entry.eligible && shift.brief.shadow ? undefined : item('blocked', reason, 'explain')
}
