import { type Refusal, type RefusalCode, refusal } from '../../events/refusals.js'
import { taskCommand } from '../../projections/review/commands.js'
import { unreadWords, type Word } from '../../projections/review/words.js'
import { isMerged } from '../../projections/shift/lookups.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { mayStart, planOf } from '../../projections/shift/task-status.js'
import { refuseRevoked } from '../shift/autonomy.js'
import { decideFollowUp } from './follow-up.js'
import { type Ruling, refuseLeased, refuseUnknownTask } from './verdicts.js'

export function refuseOnCluster(shift: Shift, task: TaskRecord): Refusal | undefined {
  const packet = shift.packets.get(task.packet ?? '')
  if (task.phase !== 'parked' || (packet?.state !== 'reserved' && packet?.state !== 'submitted')) return undefined
  return refusal('on-cluster', 'it waits for its cluster job, and goes on when that ends')
}

/** The answer or the remark that no worker has had, which another replaces. */
export function unreadOf(task: TaskRecord, kind: 'answer' | 'remark'): Word | undefined {
  return unreadWords(task).findLast((word) => word.kind === kind)
}

export function decideAnswer(shift: Shift, id: string, text: string): Ruling {
  const task = shift.tasks.get(id)
  if (!task) return refuseUnknownTask(shift, id)
  if (text.trim() === '') return refusal('no-answer', 'the answer is empty')
  if (task.phase === 'parked')
    return refuseOnCluster(shift, task) ?? [{ type: 'task.answered', data: { task: id, text } }]
  const unread = unreadOf(task, 'answer')
  if (unread) return unread.text === text ? [] : [{ type: 'task.answered', data: { task: id, text } }]
  const remark = task.phase === 'due' ? task.due.remark : shift.leases.get(task.workLease ?? '')?.remark
  if (remark?.endsWith(`The answer: ${text}`)) return []
  const retry = `\`${taskCommand(shift, 'retry', id)}\` with a text tells its next worker something`
  return refuseLeased(shift, task) ?? refusal('no-question', `it has no open question. ${retry}`)
}

function isSentBack({ phase, due, refused }: TaskRecord, text: string | null): boolean {
  return (
    phase === 'due' &&
    due.cause === 'retry' &&
    refused.size === 0 &&
    (text === null || !!due.remark?.endsWith(`: ${text}`))
  )
}

/** No look is taken at a task that is back with a worker, so a merge that landed then would go unrecorded. */
export function refuseWhileMerging(shift: Shift, { id, result }: TaskRecord): Refusal | undefined {
  if ([...shift.merging.values()].some(({ task }) => task === id)) return refusal('in-line', 'its merge is under way')
  const pull = shift.mergesInDoubt.has(id) && result?.changes[0]?.pullRequest
  if (!pull) return undefined
  return refusal('in-line', `its merge got no answer, and may be in the forge's queue. Close ${pull.url} first`)
}

export function decideRetry(shift: Shift, id: string, text: string | null): Ruling {
  const task = shift.tasks.get(id)
  if (!task) return refuseUnknownTask(shift, id)
  if (isSentBack(task, text)) return []
  if (isMerged(task)) return decideFollowUp(shift, task, text)
  const refused = refuseWhileMerging(shift, task) ?? refuseLeased(shift, task) ?? refuseOnCluster(shift, task)
  const replaces = text !== null && unreadOf(task, 'remark') && { replaces: true }
  return refused ?? [{ type: 'task.retried', data: { task: id, text, ...replaces } }]
}

export function decideLaunch(shift: Shift, id: string): Ruling {
  const entry = planOf(shift).get(id)
  if (shift.launched.has(id)) return []
  if (!entry && !shift.tasks.has(id)) return refuseUnknownTask(shift, id)
  if (shift.closed || shift.closing) return refusal('expired', `${shift.slot} has ended. Name it in the next brief`)
  if (!refuseRevoked(shift.revoked, 'dispatch'))
    return refusal('not-needed', 'the dispatch rule is not revoked, so the watcher starts tasks by itself')
  if (entry && !mayStart(entry)) return refusal(entry.code as RefusalCode, entry.reason)
  return [{ type: 'task.launched', data: { task: id } }]
}
