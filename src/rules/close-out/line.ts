import type { Refusal } from '../../events/values.js'
import type { Change, Shift, TaskRecord } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/standing.js'
import { refusal } from '../refusal.js'
import { refuseCandidate } from './guards.js'

/** The tasks that finished earlier, and could merge unattended into the same repo. */
function candidatesAhead(shift: Shift, task: TaskRecord, change: Change): TaskRecord[] {
  const finishedAt = (it: TaskRecord): number => shift.leases.get(it.workLease ?? '')?.end?.seq ?? 0
  return [...shift.tasks.values()].filter(
    (other) =>
      other.phase === 'finished' &&
      finishedAt(other) < finishedAt(task) &&
      unmergedOf(other).some((it) => it.repo === change.repo && !refuseCandidate(shift, other, it)),
  )
}

const awaitsChecks = ({ hold }: TaskRecord): boolean => hold?.code === 'checks-pending'

function behind(ahead: TaskRecord): Refusal {
  const cause = awaitsChecks(ahead) ? ', whose checks have not finished' : ''
  return refusal('in-line', `it is in line behind ${ahead.id}${cause}`)
}

/** Evidence that was gathered before an earlier change lands would be void, so a change waits its turn. */
export function refuseOutOfTurn(shift: Shift, task: TaskRecord, change: Change): Refusal | undefined {
  const ahead = candidatesAhead(shift, task, change).find(({ hold }) => hold?.waiting !== false)
  return ahead && behind(ahead)
}

/** Once the grant is over, a check that held the line to the end says more than the evidence that was never gathered. */
export function refuseStranded(shift: Shift, task: TaskRecord, change: Change): Refusal | undefined {
  const ahead = candidatesAhead(shift, task, change).find(awaitsChecks)
  return ahead && behind(ahead)
}
