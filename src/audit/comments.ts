import type { Thread } from '../events/comments.js'
import type { LedgerEvent } from '../events/vocabulary.js'
import type { Check, Report } from './facts.js'

/** What the ledger has shown of the reviews of one task. */
interface Reviews {
  /** By repo. */
  threads: Map<string, Thread[]>
  requests: Map<string, string[]>
  pulls: Map<string, number | undefined>
  /** By comment: whether the reply settles it. */
  reserved: Map<string, boolean>
  posted: Map<string, boolean>
}

function whyHeld({ threads, requests, posted }: Reviews, repo: string): string | undefined {
  const [requester] = requests.get(repo) ?? []
  if (requester !== undefined) return `${requester} had requested changes`
  for (const { comments, unanswered } of threads.get(repo) ?? []) {
    const last = comments.findLast(({ trusted, own }) => trusted && !own)?.id ?? ''
    if (unanswered !== null && !posted.has(unanswered)) return `the comment ${unanswered} was unanswered`
    if (posted.get(last) === false) return `its worker had not acted on the comment ${last}`
  }
  return undefined
}

function checkReply({ reserved, posted }: Reviews, { type, data }: LedgerEvent, report: Report): void {
  if (type === 'reply.reserved') {
    if (reserved.has(data.comment) || posted.has(data.comment))
      report('reply-once', `a second reply to ${data.comment} was reserved`)
    reserved.set(data.comment, data.settles)
  }
  if (type !== 'reply.posted' && type !== 'reply.failed') return
  const settles = reserved.get(data.comment)
  if (!reserved.delete(data.comment)) report('intent', `${type} follows no open reservation`)
  if (type === 'reply.posted') posted.set(data.comment, settles === true)
}

export function checkComments(): Check {
  const byTask = new Map<string, Reviews>()
  const none = (): Reviews => ({
    threads: new Map(),
    requests: new Map(),
    pulls: new Map(),
    reserved: new Map(),
    posted: new Map(),
  })
  return (event, { policy }, report) => {
    const { type, data } = event
    if (!('task' in data) || data.task === null || policy < 2) return
    const reviews = (type !== 'task.dropped' && byTask.get(data.task)) || none()
    byTask.set(data.task, reviews)
    checkReply(reviews, event, report)
    if (type === 'comments.seen') reviews.threads.set(data.repo, data.threads)
    if (type === 'change.seen') reviews.requests.set(data.repo, data.changesRequestedBy ?? [])
    if (type === 'merge.landed' || (type === 'change.seen' && data.state !== 'open')) reviews.threads.delete(data.repo)
    if (type === 'branch.pushed' && data.pullRequest) {
      if (reviews.pulls.get(data.repo) !== data.pullRequest.number) reviews.threads.delete(data.repo)
      reviews.pulls.set(data.repo, data.pullRequest.number)
    }
    if (type === 'lease.granted') {
      const told = (data.comments ?? []).flatMap(({ threads }) => threads.flatMap(({ comments }) => comments))
      const stranger = told.find(({ trusted, own }) => !trusted && !own)
      if (stranger) report('untrusted-comment', `the worker of ${data.task} was given a comment by ${stranger.author}`)
    }
    const why = type === 'merge.reserved' && whyHeld(reviews, data.repo)
    if (why) report('review-comments', `a merge of ${data.task} was reserved, but ${why}`)
  }
}
