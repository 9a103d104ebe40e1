import type { Comment, Discussion, Thread } from '../../events/comments.js'
import type { TaskRecord } from '../shift/state.js'
import type { Reply } from './state.js'

export const placeOfThread = ({ path, line }: Pick<Thread, 'path' | 'line'>): string =>
  path === null ? 'the whole change' : `${path}${line === null ? '' : `:${line}`}`

export function threadsOf({ reviews }: TaskRecord): Thread[] {
  return [...(reviews?.pulls.values() ?? [])].flatMap(({ threads }) => threads)
}

function heededIn({ comments }: Thread): Comment[] {
  // safeguard: only trusted comments reach a worker
  return comments.filter(({ trusted, own }) => trusted || own)
}

/** What a worker is to answer. Nothing that an untrusted author wrote is in it. */
export function unansweredOf({ reviews }: TaskRecord): Discussion[] {
  return [...(reviews?.pulls.values() ?? [])].flatMap(({ repo, pullRequest, head, threads: all }) => {
    const threads = all
      .filter(({ unanswered }) => unanswered !== null && !reviews?.replies.get(unanswered)?.posted)
      .map((thread) => ({ ...thread, comments: heededIn(thread) }))
    return threads.length > 0 ? { repo, pullRequest, head, threads } : []
  })
}

/** The replies that are yet to be posted on pull requests that are still open, each with its comment. */
export function owedReplies({ reviews }: TaskRecord): [string, Reply][] {
  return [...(reviews?.replies ?? [])].filter(
    ([, { posted, repo, pullRequest }]) =>
      !posted && reviews?.pulls.get(repo)?.pullRequest.number === pullRequest.number,
  )
}

export function ignoredComments(task: TaskRecord): Comment[] {
  return threadsOf(task).flatMap(({ comments }) => comments.filter(({ trusted, own }) => !trusted && !own))
}
