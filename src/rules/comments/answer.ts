// A review comment's way: seen, given to a worker, replied to.

import { isDeepStrictEqual } from 'node:util'
import type { Discussion, Thread } from '../../events/comments.js'
import { refusal } from '../../events/refusals.js'
import type { ProcessId } from '../../events/values.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { limits } from '../../limits.js'
import { owedReplies, unansweredOf } from '../../projections/comments/lookups.js'
import type { Reply } from '../../projections/comments/state.js'
import { capsOf } from '../../projections/shift/counters.js'
import { changeOf } from '../../projections/shift/lookups.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { prose } from '../../text/markdown.js'
import { clip } from '../../text/printable.js'
import { shortCommit } from '../../text/wording.js'
import type { Request } from '../lease/guards.js'
import type { Move } from '../merge/moves.js'
import { remarksOn } from '../merge/repair.js'
import type { Earlier } from '../plan/eligibility.js'
import { graceOn, since } from '../shift/retry.js'
import { holdsLock } from '../shift/tick-lock.js'
import { refuseUnanswered } from './guards.js'

/** Those that wait for a worker come first, so that the rest of a long review is seen once they are answered. */
function fitted(threads: Thread[]): Thread[] {
  const rank = ({ unanswered, comments }: Thread): number =>
    unanswered ? 0 : comments.some(({ trusted }) => trusted) ? 1 : 2
  let room = limits.threadsChars
  return threads
    .toSorted((a, b) => rank(a) - rank(b))
    .filter((thread) => {
      room -= JSON.stringify(thread).length
      return room >= 0
    })
}

/** Records a pull request's threads, where they are news. */
export function recordThreads(shift: Shift, task: TaskRecord, seen: Discussion): NewEvent[] {
  const threads = fitted(seen.threads)
  const omitted = seen.threads.length - threads.length
  const known = task.reviews?.pulls.get(seen.repo)
  const isKnown = isDeepStrictEqual([threads, omitted], [known?.threads ?? [], known?.omitted ?? 0])
  if (shift.policy < 2 || isKnown) return []
  return [{ type: 'comments.seen', data: { task: task.id, ...seen, threads, omitted } }]
}

/** Whatever brings a worker to a task, it is given the comments that nobody has answered. */
export function commentsFor(shift: Shift, request: Request, earlier: Earlier | undefined): { comments?: Discussion[] } {
  const task = shift.tasks.get(request.task)
  const comments = task ? unansweredOf(task) : (earlier?.comments ?? [])
  return request.role === 'work' && shift.policy >= 2 && comments.length > 0 ? { comments } : {}
}

function replyMove(shift: Shift, task: TaskRecord, [comment, { intent }]: [string, Reply], now: number): Move {
  const failure = task.setbacks.get('reply')
  if (intent) return { kind: 'wait', refusal: refusal('review-comments', 'its reply to a review comment is under way') }
  // A request that got no answer may still be on its way.
  if (failure && since(failure.at, now) < graceOn(shift, task.host ?? ''))
    return { kind: 'wait', refusal: refusal('step-failed', clip(`its reply step failed: ${failure.reason}`, 600)) }
  return { kind: 'reply', comment }
}

/** The next move that its review comments call for, once a task's work is published. */
export function commentMove(shift: Shift, task: TaskRecord, now: number): Move | undefined {
  const [owed] = owedReplies(task)
  if (owed) return replyMove(shift, task, owed, now)
  const unanswered = refuseUnanswered(task)
  if (!unanswered) return undefined
  const { code } = unanswered
  // safeguard: cap: rounds of review comments
  if (task.repairedFor.filter((it) => it === code).length >= limits.commentRounds) return undefined
  // With no worker to be had, its evidence is still gathered. A queue may yet hold a merge that is in doubt.
  if (capsOf(shift).sessions.used >= shift.brief.maxSessions || shift.mergesInDoubt.has(task.id)) return undefined
  const remark = [...remarksOn(shift, task), 'Its pull request has review comments.'].join('\n\n')
  const request: Request = {
    task: task.id,
    role: 'work',
    cause: 'repair',
    repairs: code,
    heads: [],
    remark,
    session: true,
  }
  return { kind: 'lease', request, refusal: unanswered }
}

/** The worker's words can do nothing but be read. What became of the branch is our own word. */
function replyText({ text, head: before }: Reply, { summary }: TaskRecord, head: string): string {
  const said = text ?? `The worker left no reply to this.${summary ? `\nIt said of its work: ${summary}` : ''}`
  const outcome = head === before ? 'Nothing was changed.' : `The branch is now at ${shortCommit(head)}.`
  const lines = clip(said, limits.commentChars).split('\n').map(prose)
  return `${lines.join('\n')}\n\n_From shiftledger’s worker. ${outcome}_`
}

export function reserveReply(
  shift: Shift,
  on: { task: string; comment: string },
  by: { tick: string; holder: ProcessId },
  now: number,
): NewEvent[] {
  const task = shift.tasks.get(on.task)
  const reply = task?.reviews?.replies.get(on.comment)
  const change = reply && changeOf(shift, { task: on.task, repo: reply.repo })
  if (task?.phase !== 'finished' || !reply || reply.posted || reply.intent) return []
  if (!holdsLock(shift, by.holder.host, by.tick, now)) return []
  const head = change?.head ?? reply.head
  const settles = reply.text !== null && (head !== reply.head || !reply.isInline)
  return [{ type: 'reply.reserved', data: { ...on, ...by, text: replyText(reply, task, head), settles } }]
}
