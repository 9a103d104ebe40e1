// A GitHub for the real gh, which is told to send every request to a socket of this process.
import { createServer } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import { git, writeFiles } from '../../support/git.js'
import { scratch } from '../../support/scratch.js'
import { pathWith } from '../programs.js'
import { answerGraphQL, fitted } from './graphql.js'
import { fail, HostedRepo } from './hosted-repo.js'

function pageOf(all, url) {
  const [size, page] = ['per_page', 'page'].map((name) => Number(url.searchParams.get(name)))
  return all.slice((page - 1) * size, page * size)
}

const restIssue = ({ number, title, body, url, state, stateReason, headRefName, mergedAt }) => ({
  number,
  title,
  body: body || null,
  html_url: url,
  user: { login: 'stranger' },
  state: state === 'OPEN' ? 'open' : 'closed',
  state_reason: stateReason,
  pull_request: headRefName && { merged_at: mergedAt },
})

function answerRest(repoNamed, method, url, body) {
  const [, slug, path] = /^\/repos\/([^/]+\/[^/]+)(.*)$/.exec(url.pathname)
  const repo = repoNamed(slug)
  const item = repo.item(Number(/\d+/.exec(path)?.[0]))
  const [, user] = /^\/collaborators\/(.+)\/permission$/.exec(path) ?? []
  if (user) return [200, { permission: repo.permissions[user] ?? 'read' }]
  switch (`${method} ${path.replace(/\d+/, 'N')}`) {
    case 'GET /commits/HEAD/check-runs':
      if (!repo.tokenReadsChecks) return [403, { message: 'Resource not accessible by personal access token' }]
      return [200, { total_count: 0, check_runs: [] }]
    case 'GET /issues': {
      const label = url.searchParams.get('labels')
      const open = repo.items.filter(({ state, labels }) => state === 'OPEN' && labels.includes(label))
      return [200, pageOf(open.reverse(), url).map(restIssue)]
    }
    case 'GET /issues/N':
      return [200, restIssue(item)]
    case 'PATCH /issues/N':
      return [200, restIssue(Object.assign(item, { state: body.state.toUpperCase() }))]
    case 'GET /issues/N/dependencies/blocked_by':
      return [200, pageOf(item.blockedBy ?? [], url).map(restIssue)]
    case 'GET /issues/N/comments':
      return [200, pageOf(repo.commentsOn(item.number), url).map(({ body, url }) => ({ body, html_url: url }))]
    case 'PATCH /pulls/N':
      Object.assign(item, { title: fitted(body.title ?? item.title, 256), body: fitted(body.body ?? item.body) })
      if (body.state) item.state = body.state.toUpperCase()
      if (body.base) item.baseRefName = repo.tipOf(body.base) ? body.base : fail('Proposed base branch was not found')
      return [200, { number: item.number }]
    default:
      return fail('Not Found')
  }
}

/** Replies for `github.fault`. One that is null drops the connection. */
export const replies = {
  badGateway: [502, { message: 'Bad Gateway' }],
  badToken: [401, { message: 'Bad credentials' }],
  rateLimit: [200, { errors: [{ type: 'RATE_LIMITED', message: 'API rate limit exceeded for user ID 1.' }] }],
  error: (message) => [200, { errors: [{ message }] }],
  dropped: null,
}

/** Starts a GitHub for one test, and puts the real gh on the PATH of this process and its children. */
export async function startGitHub() {
  const [repos, requests, interceptors] = [new Map(), [], []]
  const repoNamed = (slug) => repos.get(slug) ?? fail(`Could not resolve to a Repository with the name '${slug}'.`)

  async function answer({ method, url, headers }, body) {
    if (headers.authorization !== 'token dummy') return replies.badToken
    if (url === '/graphql') return [200, await answerGraphQL(repoNamed, body)]
    try {
      return answerRest(repoNamed, method, new URL(url, 'https://api.github.com'), body)
    } catch ({ message }) {
      return [404, { message }]
    }
  }

  const server = createServer(async (request, response) => {
    const body = request.method === 'GET' ? {} : await json(request)
    const text = body.query ?? `${request.method} ${request.url}`
    requests.push({ text, variables: body.variables })
    const index = interceptors.findIndex(({ words }) => text.includes(words))
    const { intercept = (proceed) => proceed() } = index === -1 ? {} : interceptors.splice(index, 1)[0]
    const reply = await intercept(() => answer(request, body))
    if (reply === null) return response.destroy()
    response.writeHead(reply[0], { 'content-type': 'application/json' }).end(JSON.stringify(reply[1]))
  })
  const folder = scratch()
  const listen = () => new Promise((resolve) => server.listen(join(folder, 'socket'), resolve))
  await listen()
  onTestFinished(() => void server.close())
  writeFiles(folder, { 'config.yml': `version: "1"\nhttp_unix_socket: ${join(folder, 'socket')}\n` })
  Object.assign(process.env, { PATH: pathWith('gh'), GH_CONFIG_DIR: folder, GH_TOKEN: 'dummy', GH_TELEMETRY: 'false' })

  /** Handles the next request whose query, or method and path, has these words. */
  const intercept = (words, intercept) => interceptors.push({ words, intercept })
  return {
    intercept,
    /** The request has no effect. */
    fault: (words, reply) => intercept(words, () => reply),
    /** The request has its effect, and nobody is told. */
    loseReply: (words) => intercept(words, (proceed) => proceed().then(() => replies.badGateway)),
    /** The variables of each request so far that had these words. */
    asked: (words = '') => requests.filter(({ text }) => text.includes(words)).map(({ variables }) => variables),
    goAway: () => new Promise((resolve) => server.close(resolve)),
    comeBack: listen,

    addRepo(slug, bare = undefined) {
      return repos.set(slug, new HostedRepo(slug, bare)).get(slug)
    },
    /** Gives a checkout's origin a GitHub address. Git still reaches the bare repo on disk. */
    host(checkout, slug = 'example/app', address = `https://github.com/${slug}.git`) {
      const bare = git(checkout, 'remote', 'get-url', 'origin')
      git(checkout, 'remote', 'set-url', 'origin', address)
      git(checkout, 'config', `url.${bare}.insteadOf`, address)
      return this.addRepo(slug, bare)
    },
  }
}
