import type { Refusal } from '../../events/refusals.js'
import { refusal } from '../../events/refusals.js'
import type { NewEvent } from '../../events/vocabulary.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { standingsOf } from '../../projections/standing.js'

/** What a person's request adds to the ledger, which is nothing for a repeat, or why it is refused. */
export type Ruling = NewEvent[] | Refusal

/** Why a shift has no record of a task. */
export function refuseUnknown(shift: Shift, id: string): Refusal {
  const planned = standingsOf(shift).find((standing) => standing.id === id)
  if (planned) return refusal('not-started', `it has not run in ${shift.slot} (${planned.reason})`)
  return refusal('no-task', `${shift.slot} has no such task. \`shiftledger status\` lists those it has`)
}

export function refuseLeased(shift: Shift, task: TaskRecord): Refusal | undefined {
  const role = shift.leases.get(task.lease ?? '')?.role
  if (!role) return undefined
  const runner = role === 'work' ? 'worker' : role
  return refusal('leased', `its ${runner} is running. Wait for it, or end it with \`shiftledger stop --kill\``)
}
