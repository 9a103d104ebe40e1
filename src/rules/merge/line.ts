import { type Refusal, refusal } from '../../events/refusals.js'
import { checksOf } from '../../projections/evidence/lookups.js'
import { hostOf } from '../../projections/shift/lookups.js'
import type { Change, Shift, TaskRecord } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/shift/task-status.js'
import { since } from '../shift/retry.js'
import { refuseCandidate } from './guards.js'

export interface Waiting {
  task: TaskRecord
  change: Change
  place: number
}

export function finishedAt(shift: Shift, task: TaskRecord | undefined): number {
  return shift.leases.get(task?.workLease ?? '')?.end?.seq ?? 0
}

/** The order of finishing, but a change that a later one has overtaken goes to the back. */
export function placeInLine(shift: Shift, task: TaskRecord, repo: string): number {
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

/** The changes to a repo that may yet merge unattended, and that others wait for, in order. */
export function lineOf(shift: Shift, repo: string, now: number): Waiting[] {
  const line = [...shift.tasks.values()].flatMap((task) => {
    const change = task.phase === 'finished' && unmergedOf(task).find((it) => it.repo === repo)
    if (!change || task.hold?.waiting === false || refuseCandidate(shift, task, change)) return []
    return isOverdue(shift, task, change, now) ? [] : { task, change, place: placeInLine(shift, task, repo) }
  })
  return line.sort((a, b) => a.place - b.place)
}

export function inLineBehind({ id }: TaskRecord): Refusal {
  return refusal('in-line', `it is in line behind ${id}`)
}

/** With no train, evidence that was gathered before an earlier change lands would be void, so a change waits its turn. */
export function refuseOutOfTurn(shift: Shift, task: TaskRecord, change: Change, line: Waiting[]): Refusal | undefined {
  const place = placeInLine(shift, task, change.repo)
  const isReady = checksOf(task, change) === 'green' && !change.seen?.behind
  const holdsUp = ({ seen }: Change): boolean => !seen?.awaits && !(isReady && seen?.checks === 'pending')
  const ahead = line.findLast((it) => it.place < place && holdsUp(it.change))
  return ahead && inLineBehind(ahead.task)
}
