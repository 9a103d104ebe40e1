import { type Refusal, refusal } from '../../events/refusals.js'
import type { DataOf, NewEvent } from '../../events/vocabulary.js'
import { isReverted, runnerOf } from '../../projections/shift/lookups.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { taskStatusesOf, unmergedOf } from '../../projections/shift/task-status.js'

/** What a person's request adds to the ledger, which is nothing for a repeat, or why it is refused. */
export type Ruling = NewEvent[] | Refusal

/** Why a shift has no record of a task. */
export function refuseUnknownTask(shift: Shift, id: string): Refusal {
  const planned = taskStatusesOf(shift).find((taskStatus) => taskStatus.id === id)
  if (planned) return refusal('not-started', `it has not run in ${shift.slot} (${planned.reason})`)
  return refusal('no-task', `${shift.slot} has no such task. \`shiftledger status\` lists those it has`)
}

export function refuseLeased(shift: Shift, task: TaskRecord): Refusal | undefined {
  if (task.rechecker)
    return refusal('leased', `a recheck of it is running, as process ${task.rechecker.pid}. Wait for it, or end it`)
  const lease = shift.leases.get(task.lease ?? '')
  const mend = 'Wait for it, or end it with `shiftledger stop --kill`'
  return lease && refusal('leased', `its ${runnerOf(lease)} is running. ${mend}`)
}

export type Reading = DataOf<'task.reviewed'>['action']

export function decideOnDrafts(shift: Shift, names: string[], approved: boolean): Ruling {
  const unknown = names.find((name) => !shift.drafts.has(name))
  if (unknown !== undefined)
    return refusal('no-draft', `${shift.slot} has no draft ${unknown}. \`shiftledger drafts\` lists them`)
  return [...new Set(names)]
    .filter((name) => shift.drafts.get(name)?.approved !== approved)
    .map((draft) => ({ type: 'draft.decided', data: { draft, approved } }))
}

export function decideOnPush(shift: Shift, cause: string, needed: boolean): Ruling {
  const push = shift.pushes.get(cause)
  if (!push) return refusal('no-push', `${shift.slot} has no such alert. \`shiftledger alerts\` lists them`)
  if (push.state !== 'sent') return refusal('not-sent', 'it was never sent, so it woke nobody')
  return push.judged?.needed === needed ? [] : [{ type: 'push.judged', data: { cause, needed } }]
}

export function decideReading(shift: Shift, id: string, action: Reading): Ruling {
  const task = shift.tasks.get(id)
  if (!task) return refuseUnknownTask(shift, id)
  if (action === 'kept' && unmergedOf(task).length > 0) return refusal('not-merged', 'it has not been merged')
  // It would complete work that the person has not seen.
  if (action === 'kept' && (task.phase !== 'finished' || !task.result))
    return refusal('not-finished', 'it has no finished work')
  // A skip does not take back a keep, which may have freed other tasks.
  return task.reviewed === action || task.reviewed === 'kept'
    ? []
    : [{ type: 'task.reviewed', data: { task: id, action } }]
}

/** A revert takes back a keep. Its reason may come later, as after a revert by hand, or replace an earlier one. */
export function decideReverted(shift: Shift, id: string, text: string | null): Ruling {
  const task = shift.tasks.get(id)
  if (!task) return refuseUnknownTask(shift, id)
  if (!isReverted(task) || (task.reviewed === 'reverted' && (text === null || text === task.revertReason))) return []
  return [{ type: 'task.reviewed', data: { task: id, action: 'reverted', ...(text && { text }) } }]
}

export function decideMinutes(shift: Shift, minutes: number): Ruling {
  if (!Number.isFinite(minutes) || minutes < 0) return refusal('bad-minutes', 'minutes are a number of 0 or more')
  return shift.reviewMinutes === minutes ? [] : [{ type: 'review.recorded', data: { minutes } }]
}
