import * as z from 'zod'
import type { RepoConfig } from '../../documents/config.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { isMissing, type Ran, run } from '../run.js'
import { hostedRemote, sshHostOf } from './remote.js'

/** Which repo gh is to talk about. With no host, gh uses the one that it is logged in to. */
export interface Target {
  cwd?: string
  host?: string
  /** OWNER/REPO. */
  slug: string
}

const unattended = {
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
  GH_FORCE_TTY: '',
  NO_COLOR: '1',
  CLICOLOR_FORCE: '0',
}

export const graphql = ['api', 'graphql', '--input', '-']

const hostedUrl = /^(?:\w+:\/\/)?(?:[^@/]+@)?(\w[\w.-]*)(?::\d+\/|:\/?|\/)([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/
const onGitHub = /(^|\.)github\.com($|[-_])/

/** Left to itself gh prefers a remote named upstream, which is not where the branch is pushed. */
export async function targetOf(repo: RepoConfig): Promise<Target> {
  const { url, host: named, slug } = await hostedRemote(repo, hostedUrl)
  const host = onGitHub.test(named) || url.startsWith('http') ? named : await sshHostOf(named)
  if (onGitHub.test(host)) return { cwd: repo.path, host: 'github.com', slug }
  return { cwd: repo.path, slug, ...(host.includes('.') && { host }) }
}

const issueUrlPattern = /^https:\/\/(\w[\w.-]*)\/(\w[\w-]*\/(?!\.+\/)[\w.-]+)\/(?:issues|pull)\/(\d+)\/?(?:[?#]\S*)?$/i

/** A pull request is an issue too. */
export function parseIssueUrl(url: string): { target: Target; number: string } {
  const [, host, slug, number] = issueUrlPattern.exec(url.trim()) ?? []
  if (host && slug && number) return { target: { host: host.toLowerCase().replace(/^www\./, ''), slug }, number }
  throw new Failure('bad-issue', `issue must be a URL like https://github.com/OWNER/REPO/issues/1, not "${url}".`)
}

export function tryGh({ cwd, host, slug }: Target, args: string[], input?: string): Promise<Ran> {
  const name = host ? `${host}/${slug}` : slug
  const env = { ...unattended, GH_REPO: name, ...(host && { GH_HOST: host }) }
  // `gh api` has no such flag, and reads the environment.
  return run(['gh', ...args, ...(args[0] === 'api' ? [] : ['--repo', name])], { cwd, input, env })
}

export function ghFailure(args: string[], ran: Ran): Failure {
  const { exitCode, error = '' } = ran
  if (/rate limit|HTTP 429|submitted too quickly/i.test(error)) {
    return new Failure('rate-limited', `GitHub's rate limit is reached. Wait at least a minute. gh said: ${error}`)
  }
  if (exitCode === 4 || /HTTP 401/.test(error)) {
    return new Failure(
      'gh-login',
      `gh is not logged in, or its token was rejected. Run gh auth login. gh said: ${error}`,
    )
  }
  if (isMissing(ran)) {
    return new Failure('gh-missing', 'gh is not on the PATH. Install the GitHub CLI: https://cli.github.com')
  }
  return new Failure('gh', `gh ${args.slice(0, 2).join(' ')} failed: ${error}`)
}

export async function gh(target: Target, args: string[], input?: string): Promise<string> {
  const ran = await tryGh(target, args, input)
  if (ran.error !== undefined) throw ghFailure(args, ran)
  return ran.stdout.trim()
}

export async function ghJson<Value>(
  target: Target,
  args: string[],
  schema: z.ZodType<Value>,
  input?: string,
): Promise<Value> {
  const output = await gh(target, args, input)
  try {
    return schema.parse(JSON.parse(output))
  } catch (error) {
    const why = error instanceof z.ZodError ? z.prettifyError(error) : 'it is not JSON'
    throw new Failure('gh', `The answer to gh ${args.slice(0, 2).join(' ')} was not understood: ${why}`)
  }
}

/** For what gh's own commands lack. The query names the repo as `$owner` and `$name`. */
export async function queryRepo<Value>(
  target: Target,
  query: string,
  variables: object,
  schema: z.ZodType<Value>,
): Promise<Value> {
  const [owner, name] = target.slug.split('/')
  const request = JSON.stringify({ query, variables: { owner, name, ...variables } })
  const answer = z.object({ data: z.object({ repository: z.unknown() }) }).transform(({ data }) => data.repository)
  return ghJson(target, graphql, answer.pipe(schema), request)
}

/** A GraphQL connection, as the list that it holds. */
export function nodesOf<Node>(node: z.ZodType<Node>): z.ZodType<Node[]> {
  return z.object({ nodes: z.array(node) }).transform(({ nodes }) => nodes)
}

export const pageInfo = 'pageInfo { hasNextPage endCursor }'

export const pageOf = <Node>(node: z.ZodType<Node>) =>
  z.object({ pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }), nodes: z.array(node) })
export type Page<Node> = z.infer<ReturnType<typeof pageOf<Node>>>

/** The whole of a list whose first page has been read. */
export async function allPages<Node>(
  name: string,
  first: Page<Node>,
  pageAfter: (cursor: string | null) => Promise<Page<Node>>,
): Promise<Node[]> {
  const pages = [first]
  for (let last = first; last.pageInfo.hasNextPage; pages.push(last)) {
    if (pages.length === limits.forgePages) throw new Failure('gh', `Its ${name} fill over ${pages.length} pages.`)
    last = await pageAfter(last.pageInfo.endCursor)
  }
  return pages.flatMap(({ nodes }) => nodes)
}
