import * as z from 'zod'
import { messageOf } from '../../failure.js'
import { allPages, ghJson, graphql, type Page, pageInfo, pageOf, queryRepo, type Target } from './gh.js'
import type { HostedComment, HostedDiscussion, HostedReview, HostedThread } from './pull-host.js'
import { isSigned } from './pull-threads.js'

const said = 'id url body viewerDidAuthor author { type: __typename login }'
const lists = {
  reviewThreads: `id isResolved path line originalLine comments(first: 100) { ${pageInfo} nodes { ${said} state } }`,
  reviews: `${said} state comments { totalCount }`,
  comments: `${said} isMinimized`,
}

const query = `query Discussion($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      id ${Object.entries(lists)
        .map(([name, fields]) => `${name}(first: 100) { ${pageInfo} nodes { ${fields} } }`)
        .join(' ')}
    }
  }
}`

const saidSchema = z.object({
  id: z.string(),
  url: z.string(),
  body: z.string(),
  viewerDidAuthor: z.boolean(),
  /** Null once the account is deleted. */
  author: z.object({ type: z.string(), login: z.string() }).nullable(),
})

const inlineSchema = saidSchema.extend({ state: z.string() })
const threadSchema = z.object({
  id: z.string(),
  isResolved: z.boolean(),
  path: z.string(),
  line: z.int().nullable(),
  originalLine: z.int().nullable(),
  comments: pageOf(inlineSchema),
})
const reviewSchema = inlineSchema.extend({ comments: z.object({ totalCount: z.int() }) })
const commentSchema = saidSchema.extend({ isMinimized: z.boolean() })
const pullSchema = z.object({
  id: z.string(),
  reviewThreads: pageOf(threadSchema),
  reviews: pageOf(reviewSchema),
  comments: pageOf(commentSchema),
})

function ask<Value>(target: Target, query: string, variables: object, schema: z.ZodType<Value>): Promise<Value> {
  const answer = z.object({ data: z.object({ result: z.unknown() }) }).transform(({ data }) => data.result)
  return ghJson(target, graphql, answer.pipe(schema), JSON.stringify({ query, variables }))
}

function whole<Node>(
  target: Target,
  of: { id: string; type: string; list: string; fields: string },
  node: z.ZodType<Node>,
  first: Page<Node>,
): Promise<Node[]> {
  const more = `query More($id: ID!, $after: String) {
    result: node(id: $id) { ... on ${of.type} { list: ${of.list}(first: 100, after: $after) { ${pageInfo} nodes { ${of.fields} } } } }
  }`
  const answer = z.object({ list: pageOf(node) })
  return allPages(of.list, first, async (after) => (await ask(target, more, { id: of.id, after }, answer)).list)
}

/** An app is named as GitHub shows it, since a person may have the same login. */
function commentOf({ id, url, body, viewerDidAuthor, author }: z.infer<typeof saidSchema>): HostedComment {
  const name = author?.type === 'Bot' ? `${author.login}[bot]` : (author?.login ?? 'ghost')
  return { id, url, body, author: name, isBot: !author || author.type === 'Bot', isViewer: viewerDidAuthor }
}

const urlSchema = z.object({ url: z.string() })

const addReply = `mutation Reply($id: ID!, $body: String!) {
  result: addPullRequestReviewThreadReply(input: { pullRequestReviewThreadId: $id, body: $body }) { comment { url } }
}`
const addComment = `mutation Comment($id: ID!, $body: String!) {
  result: addComment(input: { subjectId: $id, body: $body }) { commentEdge { node { url } } }
}`

async function threadOf(target: Target, thread: z.infer<typeof threadSchema>): Promise<HostedThread> {
  const { id, path, line, originalLine, isResolved } = thread
  const of = { id, type: 'PullRequestReviewThread', list: 'comments', fields: `${said} state` }
  const comments = (await whole(target, of, inlineSchema, thread.comments)).filter(({ state }) => state !== 'PENDING')
  const reply = async (body: string): Promise<string> =>
    (await ask(target, addReply, { id, body }, z.object({ comment: urlSchema }))).comment.url
  return { path, line: line ?? originalLine, isResolved, comments: comments.map(commentOf), reply }
}

const verdicts: Record<string, HostedReview['verdict']> = {
  APPROVED: 'approved',
  CHANGES_REQUESTED: 'changes',
  COMMENTED: 'comment',
  DISMISSED: 'dismissed',
}

export async function readDiscussion(target: Target, number: number): Promise<HostedDiscussion> {
  const pull = (await queryRepo(target, query, { number }, z.object({ pullRequest: pullSchema }))).pullRequest
  const of = (list: keyof typeof lists) => ({ id: pull.id, type: 'PullRequest', list, fields: lists[list] })
  const threads: HostedThread[] = []
  for (const thread of await whole(target, of('reviewThreads'), threadSchema, pull.reviewThreads))
    threads.push(await threadOf(target, thread))
  const reviews = await whole(target, of('reviews'), reviewSchema, pull.reviews)
  const comments = await whole(target, of('comments'), commentSchema, pull.comments)
  const added = z.object({ commentEdge: z.object({ node: urlSchema }) })
  return {
    threads,
    reviews: reviews.flatMap((review) => {
      const verdict = verdicts[review.state]
      return verdict ? { ...commentOf(review), verdict, hasComments: review.comments.totalCount > 0 } : []
    }),
    // Hiding is the only way to resolve one of these.
    comments: comments.filter((it) => !it.isMinimized || isSigned(it.body)).map(commentOf),
    hasDraft: reviews.some(({ state }) => state === 'PENDING'),
    comment: async (body) => (await ask(target, addComment, { id: pull.id, body }, added)).commentEdge.node.url,
  }
}

/** Anyone at all has `read` on a public repo. A maintainer's is `write`. */
export async function mayWrite(target: Target, login: string): Promise<boolean> {
  const args = ['api', `repos/{owner}/{repo}/collaborators/${encodeURIComponent(login)}/permission`]
  try {
    return ['write', 'admin'].includes((await ghJson(target, args, z.object({ permission: z.string() }))).permission)
  } catch (error) {
    if (/HTTP 404/.test(messageOf(error))) return false
    throw error
  }
}
