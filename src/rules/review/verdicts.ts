import { refusal } from '../../events/refusals.js'
import type { DataOf } from '../../events/vocabulary.js'
import type { Shift } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/standing.js'
import { type Ruling, refuseUnknown } from './ruling.js'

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
  if (!push) return refusal('no-push', `${shift.slot} has no such push. \`shiftledger pushes\` lists them`)
  if (push.state !== 'sent') return refusal('not-sent', 'it was never sent, so it woke nobody')
  return push.judged?.needed === needed ? [] : [{ type: 'push.judged', data: { cause, needed } }]
}

export function decideReading(shift: Shift, id: string, action: Reading): Ruling {
  const task = shift.tasks.get(id)
  if (!task) return refuseUnknown(shift, id)
  if (action === 'kept' && unmergedOf(task).length > 0) return refusal('not-merged', 'it has not been merged')
  return task.reviewed === action ? [] : [{ type: 'task.reviewed', data: { task: id, action } }]
}

export function decideMinutes(shift: Shift, minutes: number): Ruling {
  if (!Number.isFinite(minutes) || minutes < 0) return refusal('bad-minutes', 'minutes are a number of 0 or more')
  return shift.reviewMinutes === minutes ? [] : [{ type: 'review.recorded', data: { minutes } }]
}
