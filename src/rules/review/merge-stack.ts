import type { Heads } from '../../events/lease.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/shift/task-status.js'
import { refuseCommented } from '../comments/guards.js'
import { faultOf } from '../merge/repair.js'
import { refusePersonsMerge } from './merge.js'

/** An update leaves a change's own diff as it was, so whoever read one head has read those that updates made of it. */
export function followUpdates({ result }: TaskRecord, reviewed: Heads): Heads {
  return reviewed.map(({ repo, head }) => {
    const change = result?.changes.find((it) => it.repo === repo)
    return { repo, head: change?.updatedFrom?.includes(head) ? change.head : head }
  })
}

function objectionTo(shift: Shift, task: TaskRecord): Refusal | undefined {
  const [commented] = unmergedOf(task).flatMap((change) => refuseCommented(shift, task, change) ?? [])
  return faultOf(shift, task)?.refusal ?? commented
}

/** Why a task could not merge in its turn. One that the person has not named must also have nothing against it. */
export function refuseInStack(shift: Shift, id: string, reviewed: Heads, isTrusted: boolean): Refusal | undefined {
  const task = shift.tasks.get(id)
  const fault = task && !isTrusted ? objectionTo(shift, task) : undefined
  return (
    refusePersonsMerge(shift, id, task ? followUpdates(task, reviewed) : reviewed) ??
    (fault && refusal(fault.code, `${fault.reason}. \`--anyway\` merges it as it is`))
  )
}
