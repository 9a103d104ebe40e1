import * as z from 'zod'
import { Failure, messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { clip, oneLine } from '../../text/printable.js'
import { request } from '../http.js'
import type { Issue } from '../ports/issues.js'

const replySchema = z.object({
  data: z.unknown().optional(),
  errors: z.array(z.object({ message: z.string(), extensions: z.unknown().optional() })).optional(),
})

function failureOf(status: number, errors: z.infer<typeof replySchema>['errors']): Failure {
  const [said, all] = [clip(oneLine(errors?.[0]?.message ?? `HTTP ${status}`), 300), JSON.stringify(errors ?? [])]
  if (status === 429 || /ratelimited/i.test(all))
    return new Failure('rate-limited', `Linear's rate limit is reached. Wait a while. It said: ${said}`)
  if (status === 401 || /authentication.error/i.test(all))
    return new Failure('linear-login', `Linear rejected the key in $LINEAR_API_KEY: ${said}`)
  return new Failure(/not found/i.test(said) ? 'no-issue' : 'linear', `Linear answered: ${said}`)
}

async function ask<Value>(query: string, variables: object, schema: z.ZodType<Value>): Promise<Value> {
  const authorization = process.env.LINEAR_API_KEY?.trim()
  if (!authorization)
    throw new Failure('linear-login', '$LINEAR_API_KEY holds no key. Make a personal API key in Linear’s settings.')
  const { status, json } = await request(
    new URL(process.env.LINEAR_API_URL || 'https://api.linear.app/graphql'),
    { method: 'POST', headers: { authorization }, body: { query, variables }, timeoutMs: limits.linearReplyMs },
    async ({ statusCode, body }) => ({ status: statusCode, json: await body.json().catch(() => undefined) }),
  ).catch((error) => {
    throw new Failure('linear', messageOf(error))
  })
  const { data, errors } = replySchema.safeParse(json).data ?? {}
  if (status >= 300 || errors) throw failureOf(status, errors)
  const answer = schema.safeParse(data)
  if (answer.success) return answer.data
  throw new Failure('linear', `Linear's answer was not understood: ${z.prettifyError(answer.error)}`)
}

function askIssue<Value>(id: string, fields: string, schema: z.ZodType<Value>, after?: string | null): Promise<Value> {
  const query = `query($id: String!${after === undefined ? '' : ', $after: String'}) { issue(id: $id) { ${fields} } }`
  const issue = z.object({ issue: z.unknown() }).transform((data) => data.issue)
  return ask(query, { id, after }, issue.pipe(schema)).catch((error) => {
    throw error.code === 'no-issue'
      ? new Failure('no-issue', `Linear has no issue ${id} that this key may read.`)
      : error
  })
}

const pageInfo = 'pageInfo { hasNextPage endCursor }'
const pageOf = <Node>(node: z.ZodType<Node>) =>
  z.object({
    page: z.object({
      nodes: z.array(node),
      pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullish() }),
    }),
  })
type Page<Node> = z.infer<ReturnType<typeof pageOf<Node>>>

async function allOf<Node>(pageAfter: (cursor: string | null) => Promise<Page<Node>>): Promise<Node[]> {
  const nodes: Node[] = []
  let cursor: string | null = null
  for (let turn = 0; turn < limits.forgePages; turn++) {
    const { page }: Page<Node> = await pageAfter(cursor)
    nodes.push(...page.nodes)
    if (!page.pageInfo.hasNextPage) return nodes
    cursor = page.pageInfo.endCursor ?? null
  }
  throw new Failure('linear', `Linear's answer has more than ${limits.forgePages} pages.`)
}

function listOn<Node>(id: string, connection: string, fields: string, node: z.ZodType<Node>): Promise<Node[]> {
  const page = `page: ${connection}(first: 50, after: $after) { nodes { ${fields} } ${pageInfo} }`
  return allOf((after) => askIssue(id, page, pageOf(node), after))
}

const closedTypes = ['completed', 'canceled', 'duplicate']
const brief = 'url trashed state { type }'
const briefSchema = z.object({ url: z.string(), trashed: z.boolean().nullish(), state: z.object({ type: z.string() }) })
const hasEnded = ({ trashed, state }: z.infer<typeof briefSchema>) => !!trashed || closedTypes.includes(state.type)
const author = z
  .object({ displayName: z.string() })
  .nullish()
  .transform((user) => user?.displayName ?? 'someone')

/** Less its last part, which changes with the title. */
const addressOf = (url: string): string => url.split('/').slice(0, 6).join('/')

export function linearIdAt(address: string): string | undefined {
  return /^https:\/\/linear\.app\/[^/]+\/issue\/([a-z\d]+-\d+)(?:[/?#]|$)/i.exec(address)?.[1]?.toUpperCase()
}

export async function readLinear(id: string): Promise<Issue> {
  const text = { identifier: z.string().regex(/^\w+-\d+$/), title: z.string(), description: z.string().nullish() }
  const fields = `${brief} identifier title description creator { displayName }`
  const issue = await askIssue(id, fields, briefSchema.extend({ ...text, creator: author }))
  const comment = z.object({ body: z.string(), createdAt: z.string(), user: author })
  const [comments, relations] = await Promise.all([
    listOn(id, 'comments', 'body createdAt user { displayName }', comment),
    listOn(id, 'inverseRelations', `type issue { ${brief} }`, z.object({ type: z.string(), issue: briefSchema })),
  ])
  return {
    id: issue.identifier.toLowerCase(),
    repo: undefined,
    address: addressOf(issue.url),
    title: issue.title,
    author: issue.creator,
    body: issue.description ?? '',
    isClosed: hasEnded(issue),
    comments: comments
      .sort((a, b) => a.createdAt.localeCompare(b.createdAt))
      .map(({ user, body }) => ({ author: user, body })),
    blockers: relations
      .filter((it) => it.type === 'blocks' && !hasEnded(it.issue))
      .map((it) => addressOf(it.issue.url)),
  }
}

export async function labelledInLinear(team: string, label: string): Promise<string[]> {
  const filter = {
    team: { key: { eqIgnoreCase: team } },
    labels: { some: { name: { eqIgnoreCase: label } } },
    state: { type: { nin: closedTypes } },
  }
  const query = `query($filter: IssueFilter, $after: String) {
    page: issues(filter: $filter, first: 50, after: $after) { nodes { identifier number } ${pageInfo} } }`
  const page = pageOf(z.object({ identifier: z.string(), number: z.number() }))
  const found = await allOf((after) => ask(query, { filter, after }, page))
  return found.sort((a, b) => a.number - b.number).map(({ identifier }) => identifier)
}

export async function isClosedInLinear(id: string): Promise<boolean> {
  return hasEnded(await askIssue(id, brief, briefSchema))
}

/** Each team has states of its own. The issue goes to the first that counts as completed, or as not started. */
export async function setStateInLinear(id: string, state: 'open' | 'closed'): Promise<void> {
  const type = state === 'open' ? 'unstarted' : 'completed'
  const fields = `id ${brief} team { states(filter: { type: { eq: "${type}" } }) { nodes { id position } } }`
  const states = z.object({ nodes: z.array(z.object({ id: z.string(), position: z.number() })) })
  const issue = await askIssue(id, fields, briefSchema.extend({ id: z.string(), team: z.object({ states }) }))
  if (state === 'open' ? issue.state.type !== 'completed' : hasEnded(issue)) return
  const [first] = issue.team.states.nodes.sort((a, b) => a.position - b.position)
  if (!first) throw new Failure('linear', `The team of ${id} has no ${type} state.`)
  const update = 'mutation($id: String!, $input: IssueUpdateInput!) { issueUpdate(id: $id, input: $input) { success } }'
  const succeeded = z.object({ issueUpdate: z.object({ success: z.literal(true) }) })
  await ask(update, { id: issue.id, input: { stateId: first.id } }, succeeded)
}
