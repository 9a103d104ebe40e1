import { isDropped, isMerged, isReverted } from '../../projections/shift/lookups.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { isComplete } from '../../projections/shift/task-status.js'
import { refuseOnCluster } from './send-back.js'

export type Offer = 'merge' | 'keep' | 'revert' | 'answer' | 'retry'

function actsOnFinished(task: TaskRecord): Offer[] {
  const changes = task.result?.changes ?? []
  if (isMerged(task)) return ['keep', 'revert']
  if (changes.length === 0) return ['keep', 'retry']
  // Of a task's several repos, only some may hold its merge.
  const undo: Offer[] = changes.some(({ merge }) => merge && !merge.reverted) ? ['revert'] : []
  return isReverted(task) ? ['retry', ...undo] : ['merge', 'retry', ...undo]
}

/** What a person can do with a task: nothing while the shift still has it in hand. */
export function actsOn(shift: Shift, task: TaskRecord): Offer[] {
  if (task.lease || task.rechecker || refuseOnCluster(shift, task)) return []
  if (task.phase === 'finished') return actsOnFinished(task)
  if (task.phase === 'parked') return ['answer']
  const isSentOn = task.phase === 'due' && (!shift.closed || ['answer', 'retry', 'packet'].includes(task.due.cause))
  return isSentOn ? [] : ['retry']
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
