import { isOnSoundParents, tasksUnder } from '../../projections/merge/stack.js'
import { isDropped, isMerged, isReverted } from '../../projections/shift/lookups.js'
import type { Change, Shift, TaskRecord } from '../../projections/shift/state.js'
import { isComplete, unmergedOf } from '../../projections/shift/task-status.js'
import { refuseOnCluster } from './send-back.js'

export const offers = ['merge', 'merge-stack', 'keep', 'revert', 'follow-up', 'answer', 'retry', 'drop'] as const
export type Offer = (typeof offers)[number]

function cannotMerge({ seen }: Change): boolean {
  return !!seen && (seen.state === 'closed' || seen.conflicts.length > 0 || !!seen.unpushed)
}

function mergesOf(shift: Shift, task: TaskRecord): Offer[] {
  if (tasksUnder(shift, task).length === 0) return ['merge']
  return isOnSoundParents(shift, task) ? ['merge-stack'] : []
}

function actsOnFinished(shift: Shift, task: TaskRecord): Offer[] {
  if (isMerged(task)) return ['keep', 'revert', 'follow-up']
  if (isComplete(task)) return ['keep', 'retry']
  if (!task.result) return ['retry', 'drop']
  const { changes } = task.result
  if (changes.length === 0) return ['keep', 'retry', 'drop']
  // Of a task's several repos, only some may hold its merge.
  const no = changes.some(({ merge }) => merge && !merge.reverted) ? 'revert' : 'drop'
  return isReverted(task) || unmergedOf(task).some(cannotMerge)
    ? ['retry', no]
    : [...mergesOf(shift, task), 'retry', no]
}

/** What a person can do with a task: nothing while the shift still has it in hand. */
export function actsOn(shift: Shift, task: TaskRecord): Offer[] {
  if (task.lease || task.rechecker || task.takenUpIn || refuseOnCluster(shift, task)) return []
  if (task.phase === 'finished') return actsOnFinished(shift, task)
  if (task.phase === 'parked') return ['answer', 'drop']
  if (isDropped(task)) return ['retry']
  const isSentOn = task.phase === 'due' && (!shift.closed || ['answer', 'retry', 'packet'].includes(task.due.cause))
  return isSentOn ? [] : ['retry', 'drop']
}

function isDecided(task: TaskRecord): boolean {
  if (isDropped(task)) return true
  if (task.phase === 'finished' && isReverted(task)) return task.reviewed === 'reverted'
  return isComplete(task) && (task.reviewed === 'kept' || task.reviewed === 'merged')
}

/** What a review still asks about a task: nothing once the person has decided. */
export function offersFor(shift: Shift, task: TaskRecord): Offer[] {
  return isDecided(task) ? [] : actsOn(shift, task)
}
