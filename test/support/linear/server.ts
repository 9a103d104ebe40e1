// A Linear on the loopback.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { buildSchema, graphql } from 'graphql'
import { onTestFinished } from 'vitest'
import { samples } from './schema.js'

function schemaOfSamples() {
  const types = []
  function typeOf(kind, name, sample) {
    if (Array.isArray(sample)) return `[${typeOf(kind, name, sample[0])}]`
    if (typeof sample !== 'object') return { string: 'String', number: 'Float', boolean: 'Boolean' }[typeof sample]
    const fields = Object.entries(sample).map(([key, value]) => {
      const filter = key === 'states' ? ', filter: WorkflowStateFilter' : ''
      return `${key}${value.nodes ? `(first: Int, after: String${filter})` : ''}: ${typeOf(kind, `${name}_${key}`, value)}`
    })
    types.push(`${kind} ${name} { ${fields.join(' ')} }`)
    return name
  }
  typeOf('type', 'Issue', samples.issue)
  typeOf('type', 'IssuePayload', samples.update)
  typeOf('input', 'IssueFilter', samples.issueFilter)
  typeOf('input', 'WorkflowStateFilter', samples.stateFilter)
  typeOf('input', 'IssueUpdateInput', samples.updateInput)
  return buildSchema(`${types.join('\n')}
    type Issues { nodes: [Issue] pageInfo: Issue_comments_pageInfo }
    type Query { issue(id: String!): Issue! issues(filter: IssueFilter, first: Int, after: String): Issues }
    type Mutation { issueUpdate(id: String!, input: IssueUpdateInput!): IssuePayload }`)
}

const schema = schemaOfSamples()

export const states = {
  todo: { id: 'todo', type: 'unstarted', position: 0 },
  released: { id: 'released', type: 'completed', position: 2 },
  done: { id: 'done', type: 'completed', position: 1 },
  canceled: { id: 'canceled', type: 'canceled', position: 3 },
}

/** Newest first, as Linear has it. */
function pageOf(all, { first = 50, after }) {
  const end = Number(after ?? 0) + first
  const pageInfo = { hasNextPage: end < all.length, endCursor: String(end) }
  return { nodes: all.toReversed().slice(end - first, end), pageInfo }
}

const nodeOf = (issue) => ({
  ...issue,
  comments: (page) =>
    pageOf(
      issue.comments.map((body, index) => ({ body, createdAt: new Date(index * 1000).toISOString() })),
      page,
    ),
  inverseRelations: (page) => pageOf(issue.relations, page),
  team: {
    states: ({ filter }) =>
      pageOf(
        Object.values(states).filter(({ type }) => type === filter.type.eq),
        {},
      ),
  },
})

/** `env` leads shiftledger to it. Set `fault` to a status and a body, and every request gets that. */
export async function startLinear() {
  const issues = []
  function find(id) {
    const issue = issues.find((it) => it.id === id || it.identifier === id)
    if (!issue) throw new Error('Entity not found: Issue')
    return issue
  }
  const rootValue = {
    issue: ({ id }) => nodeOf(find(id)),
    issues({ filter: { team, labels, state }, ...page }) {
      const isWanted = (it) =>
        it.identifier.startsWith(`${team.key.eqIgnoreCase.toUpperCase()}-`) &&
        it.labels.includes(labels.some.name.eqIgnoreCase) &&
        !state.type.nin.includes(it.state.type)
      return pageOf(issues.filter(isWanted), page)
    },
    issueUpdate: ({ id, input }) => ({ success: !!Object.assign(find(id), { state: states[input.stateId] }) }),
  }
  const server = createServer(async (request, response) => {
    const { query, variables } = await json(request)
    const refused = [400, { errors: [{ message: 'Not authenticated', extensions: { type: 'authentication error' } }] }]
    const [status, body] =
      linear.fault ??
      (request.headers.authorization === 'lin_api_dummy'
        ? [200, await graphql({ schema, source: query, variableValues: variables, rootValue })]
        : refused)
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const linear = {
    fault: undefined,
    env: { LINEAR_API_KEY: 'lin_api_dummy', LINEAR_API_URL: `http://127.0.0.1:${server.address().port}/graphql` },
    open(fields = {}) {
      const number = issues.length + 1
      const names = { number, id: `id-${number}`, identifier: `ENG-${number}`, title: `Issue ${number}` }
      const url = `https://linear.app/acme/issue/ENG-${number}/its-title`
      issues.push({ ...names, url, state: states.todo, labels: [], comments: [], relations: [], ...fields })
      return issues.at(-1)
    },
  }
  return linear
}
