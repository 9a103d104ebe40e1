import { refusal } from '../../events/refusals.js'
import { taskCommand } from '../../projections/review/commands.js'
import { followUpsOf } from '../../projections/review/follow-up.js'
import type { Draft, Shift, TaskRecord } from '../../projections/shift/state.js'
import type { Ruling } from './verdicts.js'

export function followUpSaying(shift: Shift, id: string, text: string | null): Draft | undefined {
  return followUpsOf(shift).find(({ task, remark }) => task === id && remark === text)
}

/** More work on a merged task is a new task, so that the merge stands, and each can be reverted alone. */
export function decideFollowUp(shift: Shift, { id, reviewed }: TaskRecord, text: string | null): Ruling {
  if (text === null) {
    const ways = `Say what is still wanted, and that makes a follow-up. \`${taskCommand(shift, 'revert', id)}\` undoes it`
    return refusal('merged', `it is merged. ${ways}`)
  }
  if (followUpSaying(shift, id, text)) return []
  let draft = `${id}_follow_up`
  for (let number = 2; shift.drafts.has(draft); number++) draft = `${id}_follow_up_${number}`
  const followed = { type: 'task.followed', data: { task: id, draft, text } } as const
  return reviewed === 'kept' ? [followed] : [followed, { type: 'task.reviewed', data: { task: id, action: 'kept' } }]
}
