// Where a task stands, in the words that people read. Programs read `state`, in which `done` only means that a worker finished.

import { type RefusalCode, traitsOf } from '../../events/refusals.js'
import { checksOf, currentStatus, currentWitness } from '../evidence/lookups.js'
import { isDoubtful, proofOf } from '../evidence/proof.js'
import { isOnSoundParents } from '../merge/stack.js'
import { isDropped, isMerged, isReverted } from './lookups.js'
import type { Shift, TaskRecord } from './state.js'
import { awaitsKeeping, isComplete, type TaskStatus, taskStatusesOf, unmergedOf } from './task-status.js'

export type Tone = 'good' | 'busy' | 'yours' | 'bad' | 'quiet'

/** Every standing, with the tone to show it in. */
export const toneOf = {
  waiting: 'quiet',
  running: 'busy',
  checking: 'busy',
  'asks you': 'yours',
  'ready to merge': 'yours',
  held: 'yours',
  'changed nothing': 'yours',
  failing: 'bad',
  abandoned: 'bad',
  unfinished: 'yours',
  'sent back': 'quiet',
  merged: 'good',
  done: 'good',
  reverted: 'bad',
  dropped: 'quiet',
  skipped: 'quiet',
} as const satisfies Record<string, Tone>

export type Standing = keyof typeof toneOf

export interface TaskStanding extends TaskStatus {
  standing: Standing
}

/** The holds that say nothing against the work: it lacks only a person's yes. */
const harmlessHolds: RefusalCode[] = [
  'needs-human',
  'release',
  'several-repos',
  'decision-taken',
  'parent-unmerged',
  'merge-cap',
  'revoked',
  'expired',
  'stopped',
  'no-checks',
  'checks-settling',
  'behind',
  'in-line',
  'shadow-row',
  'unconfirmed',
]

/** Why finished work is red. A hold names only the first guard that refused, so there may be a failure behind it. */
export function whyFailing(task: TaskRecord): string | undefined {
  const { hold } = task
  const changes = unmergedOf(task)
  if (hold && traitsOf(hold.code).next === 'worker') return hold.reason
  if (currentWitness(task)?.passed === false) return 'its witness failed'
  if (changes.some((change) => checksOf(task, change) === 'red')) return 'its checks are red'
  if (changes.some((change) => currentStatus(change)?.conflicts.length)) return 'it conflicts with its base'
  return undefined
}

function finishedStanding(shift: Shift, task: TaskRecord): Standing {
  const { hold } = task
  if (isMerged(task)) return 'merged'
  if (isReverted(task)) return 'reverted'
  if (isComplete(task)) return 'done'
  const isInHand = !shift.closed && !shift.stop && hold?.waiting !== false
  if (isInHand || task.lease || task.rechecker) return 'checking'
  if (hold?.code !== 'base-red' && whyFailing(task)) return 'failing'
  if (!isOnSoundParents(shift, task)) return 'held'
  if (awaitsKeeping(task)) return 'changed nothing'
  const changes = unmergedOf(task)
  const isChecked = changes.length > 0 && changes.every((change) => checksOf(task, change) !== 'pending')
  const isSound = isChecked && !isDoubtful(proofOf(shift, task))
  return isSound && hold && harmlessHolds.includes(hold.code) ? 'ready to merge' : 'held'
}

export function standingOf(shift: Shift, task: TaskRecord): Standing {
  if (isDropped(task)) return 'dropped'
  switch (task.phase) {
    case 'due':
      if (task.due.cause === 'retry' || task.due.cause === 'answer') return 'sent back'
      return shift.closed ? 'unfinished' : 'waiting'
    case 'working':
      return 'running'
    case 'parked': {
      const job = shift.packets.get(task.packet ?? '')?.state
      return task.question || job === 'refused' || job === 'failed' ? 'asks you' : 'waiting'
    }
    case 'abandoned':
      return 'abandoned'
    case 'finished':
      return finishedStanding(shift, task)
  }
}

/** Every task that was planned or leased, in the order of the plan. */
export function standingsOf(shift: Shift): TaskStanding[] {
  return taskStatusesOf(shift).map((status) => {
    const task = shift.tasks.get(status.id)
    // Under a STOP, a worker that has ended is not reaped.
    const hasBegun = task && !(task.phase === 'working' && status.state === 'waiting')
    const standing = hasBegun ? standingOf(shift, task) : status.state === 'skipped' ? 'skipped' : 'waiting'
    return { ...status, standing }
  })
}
