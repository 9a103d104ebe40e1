import * as z from 'zod'
import { askGitea, type Gitea, listGitea } from './gitea-api.js'
import type { HostedComment, HostedDiscussion, HostedReview, HostedThread } from './pull-host.js'

/** A deleted account and Gitea's own actions have ids below zero. */
const userSchema = z.object({ id: z.int(), login: z.string() })

/** A review that was asked of a team has no user. */
const saidSchema = z.object({ id: z.int(), user: userSchema.nullable(), body: z.string(), html_url: z.string() })

const reviewSchema = saidSchema.extend({
  state: z.string(),
  /** It counts towards the branch's protection. */
  official: z.boolean(),
  dismissed: z.boolean(),
  comments_count: z.int(),
})
type Review = z.infer<typeof reviewSchema>

/** `position` is a line of the new file, and `original_position` one of the old. The other is zero. */
const inlineSchema = saidSchema.extend({
  path: z.string(),
  position: z.int(),
  original_position: z.int(),
  resolver: userSchema.nullable(),
})
type Inline = z.infer<typeof inlineSchema>

const byId = (a: { id: number }, b: { id: number }): number => a.id - b.id

export async function listReviews(gitea: Gitea, number: number): Promise<Review[]> {
  return (await listGitea(gitea, `pulls/${number}/reviews`, reviewSchema)).sort(byId)
}

/** Each reviewer's last approval or request for changes, unless it was dismissed. */
export function verdictsOf(reviews: Review[]): Review[] {
  const verdicts = reviews.filter(({ state }) => state === 'APPROVED' || state === 'REQUEST_CHANGES')
  return [...new Map(verdicts.map((it) => [it.user?.login, it])).values()].filter(({ dismissed }) => !dismissed)
}

/** Reviews and comments are numbered apart. Our own account may write, so it needs no `isViewer`. */
function commentOf(kind: string, { id, user, body, html_url }: z.infer<typeof saidSchema>): HostedComment {
  const author = user?.login ?? 'Ghost'
  return { id: `${kind}-${id}`, url: html_url, body, author, isBot: (user?.id ?? -1) < 0, isViewer: false }
}

/** The API has no reply. A comment on the same line joins the thread there. */
async function replyAt(gitea: Gitea, number: number, first: Inline, body: string): Promise<string> {
  const comment = { path: first.path, new_position: first.position, old_position: first.original_position, body }
  const review = { event: 'COMMENT', comments: [comment] }
  return (await askGitea(gitea, 'POST', `pulls/${number}/reviews`, saidSchema, review)).html_url
}

/** A thread is the comments of one review on one line. A person's reply is filed under the review that began it. */
async function threadsOf(gitea: Gitea, number: number, { id }: Review): Promise<HostedThread[]> {
  const all = (await askGitea(gitea, 'GET', `pulls/${number}/reviews/${id}/comments`, z.array(inlineSchema))).sort(byId)
  return all.flatMap((first) => {
    const { path, position, original_position } = first
    const same = all.filter(
      (it) => it.path === path && it.position === position && it.original_position === original_position,
    )
    if (same[0] !== first) return []
    return {
      path,
      line: position || original_position || null,
      isResolved: first.resolver !== null,
      comments: same.map((it) => commentOf('comment', it)),
      reply: (body) => replyAt(gitea, number, first, body),
    }
  })
}

const verdicts: Record<string, HostedReview['verdict']> = {
  APPROVED: 'approved',
  REQUEST_CHANGES: 'changes',
  COMMENT: 'comment',
}

export async function readDiscussion(gitea: Gitea, number: number): Promise<HostedDiscussion> {
  const path = `issues/${number}/comments`
  const [all, comments] = await Promise.all([
    listReviews(gitea, number),
    askGitea(gitea, 'GET', path, z.array(saidSchema)),
  ])
  const [threads, reviews]: [HostedThread[], HostedReview[]] = [[], []]
  for (const review of all) {
    const [verdict, hasComments] = [verdicts[review.state], review.comments_count > 0]
    if (!verdict) continue
    reviews.push({ ...commentOf('review', review), verdict: review.dismissed ? 'dismissed' : verdict, hasComments })
    if (hasComments) threads.push(...(await threadsOf(gitea, number, review)))
  }
  return {
    threads,
    reviews,
    comments: comments.map((it) => commentOf('comment', it)),
    hasDraft: all.some(({ state }) => state === 'PENDING'),
    comment: async (body) => (await askGitea(gitea, 'POST', path, saidSchema, { body })).html_url,
  }
}
