import { type Refusal, refusal } from '../../events/refusals.js'
import { checksOf } from '../../projections/evidence/lookups.js'
import { hostOf } from '../../projections/shift/lookups.js'
import type { Change, Shift, TaskRecord } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/shift/task-status.js'
import { since } from '../shift/retry.js'
import { refuseCandidate } from './guards.js'

function finishedAt(shift: Shift, task: TaskRecord | undefined): number {
  return shift.leases.get(task?.workLease ?? '')?.end?.seq ?? 0
}

/** The order of finishing, but a change that a later one has overtaken goes to the back. */
function placeInLine(shift: Shift, task: TaskRecord, repo: string): number {
  const own = finishedAt(shift, task)
  const overtaking = shift.merges.find(
    (merge) => merge.repo === repo && merge.by === 'watcher' && finishedAt(shift, shift.tasks.get(merge.task)) > own,
  )
  return overtaking ? own + shift.head.seq : own
}

/** Whether a change has kept the line waiting for longer than a worker may be silent. */
function isOverdue(shift: Shift, task: TaskRecord, change: Change, now: number): boolean {
  const isAwaited = task.hold?.code === 'checks-pending' || task.hold?.code === 'step-failed'
  const joined = change.publishedAt ?? shift.leases.get(task.workLease ?? '')?.end?.at
  const began = shift.leases.get(task.lease ?? '')?.granted.at ?? (isAwaited ? joined : undefined)
  return began !== undefined && since(began, now) >= (hostOf(shift, task.host ?? '').settings?.timing.stall ?? 0)
}

function holdsUp(shift: Shift, ahead: TaskRecord, task: TaskRecord, change: Change, now: number): boolean {
  const first = unmergedOf(ahead).find(({ repo }) => repo === change.repo)
  if (!first || ahead.hold?.waiting === false || refuseCandidate(shift, ahead, first)) return false
  const isReady = checksOf(task, change) === 'green' && !change.seen?.behind
  if (first.seen?.awaits || (isReady && first.seen?.checks === 'pending')) return false
  return !isOverdue(shift, ahead, first, now)
}

/** Evidence that was gathered before an earlier change lands would be void, so a change waits its turn. */
export function refuseOutOfTurn(shift: Shift, task: TaskRecord, change: Change, now: number): Refusal | undefined {
  const place = placeInLine(shift, task, change.repo)
  const ahead = [...shift.tasks.values()].find(
    (other) =>
      other.phase === 'finished' &&
      holdsUp(shift, other, task, change, now) &&
      placeInLine(shift, other, change.repo) < place,
  )
  return ahead && refusal('in-line', `it is in line behind ${ahead.id}`)
}
