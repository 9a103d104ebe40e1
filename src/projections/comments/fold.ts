import { clearFailures, countFailure } from '../merge/fold.js'
import type { Handlers } from '../projection.js'
import type { Shift } from '../shift/state.js'
import type { Reply, Reviews } from './state.js'

function reviewsOf(shift: Shift, id: string): Reviews | undefined {
  const task = shift.tasks.get(id)
  if (task) task.reviews ??= { pulls: new Map(), replies: new Map() }
  return task?.reviews
}

function replyTo(shift: Shift, { task, comment }: { task: string; comment: string }): Reply | undefined {
  return shift.tasks.get(task)?.reviews?.replies.get(comment)
}

function forget(shift: Shift, { task, repo }: { task: string; repo: string }): void {
  shift.tasks.get(task)?.reviews?.pulls.delete(repo)
}

export const comments: Handlers<Shift> = {
  'branch.pushed'(shift, { data: { task, repo, head, pullRequest } }) {
    if (!pullRequest) return
    const pulls = reviewsOf(shift, task)?.pulls
    const known = pulls?.get(repo)
    const kept = known?.pullRequest.number === pullRequest.number ? known : { threads: [], omitted: 0 }
    pulls?.set(repo, { ...kept, repo, pullRequest, head })
  },
  'change.seen'(shift, { data }) {
    const pull = shift.tasks.get(data.task)?.reviews?.pulls.get(data.repo)
    if (pull) pull.head = data.head
    if (data.state !== 'open') forget(shift, data)
  },
  'merge.landed'(shift, { data }) {
    forget(shift, data)
  },
  'task.dropped'(shift, { data }) {
    delete shift.tasks.get(data.task)?.reviews
  },
  'comments.seen'(shift, { data: { task, ...pull }, seq }) {
    reviewsOf(shift, task)?.pulls.set(pull.repo, pull)
    shift.milestone = seq
  },
  'lease.granted'(shift, { data }) {
    for (const { threads, ...where } of data.comments ?? []) {
      const reviews = reviewsOf(shift, data.task)
      if (!reviews?.pulls.has(where.repo)) reviews?.pulls.set(where.repo, { ...where, threads, omitted: 0 })
      for (const { unanswered, path } of threads) {
        const blank = { isInline: path !== null, text: null, intent: null, settles: false, posted: false }
        if (unanswered && !reviews?.replies.has(unanswered)) reviews?.replies.set(unanswered, { ...where, ...blank })
      }
    }
  },
  'worker.reported'(shift, { data: { task, line, replyTo: comment } }) {
    const reply = comment && replyTo(shift, { task, comment })
    if (reply && line.kind === 'note') reply.text = line.text
  },
  'reply.reserved'(shift, { data, seq }) {
    const { holder, tick, settles } = data
    const reply = replyTo(shift, data)
    if (reply) Object.assign(reply, { intent: { seq, holder, tick }, settles })
    shift.replying.add(data.task)
  },
  'reply.posted'(shift, { data }) {
    const reply = replyTo(shift, data)
    if (reply) Object.assign(reply, { intent: null, posted: true })
    clearFailures(shift, data.task, 'reply')
  },
  'reply.failed'(shift, { data, at }) {
    const reply = replyTo(shift, data)
    if (reply) reply.intent = null
    countFailure(shift, data.task, 'reply', at, data)
  },
  'tick.ended'(shift, { data }) {
    for (const task of shift.replying) {
      for (const { intent } of shift.tasks.get(task)?.reviews?.replies.values() ?? [])
        if (intent?.tick === data.tick) intent.tick = null
    }
  },
}
