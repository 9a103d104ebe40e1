// GitHub and Gitea answer about issues in the same shapes, and differ in how they are asked.
import * as z from 'zod'
import { Failure, hasCode, messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { gh, ghJson, type Target } from '../forges/gh.js'
import { askGitea, type Gitea, listGitea } from '../forges/gitea-api.js'
import type { Issue } from '../ports/issues.js'

const author = z
  .object({ login: z.string() })
  .nullish()
  .transform((user) => user?.login ?? 'someone')
const body = z
  .string()
  .nullish()
  .transform((text) => text ?? '')
const commentSchema = z.object({ user: author, body, html_url: z.string() })
const issueSchema = commentSchema.extend({
  number: z.number(),
  title: z.string(),
  state: z.string(),
  /** Gitea gives none. */
  state_reason: z.string().nullish(),
  pull_request: z.object({ merged_at: z.string().nullish() }).nullish(),
})
type Answer = z.infer<typeof issueSchema>

/** The issues of one repo. */
export interface IssueHost {
  /** The server's address, and OWNER/REPO there. */
  root: string
  slug: string
  get(number: number): Promise<Answer>
  comments(number: number): Promise<z.infer<typeof commentSchema>[]>
  blockers(number: number): Promise<Answer[]>
  labelled(label: string): Promise<Answer[]>
  setState(number: number, state: 'open' | 'closed'): Promise<unknown>
  /** Returns its URL. */
  comment(number: number, body: string): Promise<string>
}

const isNotFound = (error: unknown): boolean => hasCode(error, 'not-found') || /HTTP (404|410)/.test(messageOf(error))

export function githubIssues(target: Target): IssueHost {
  const issues = `repos/${target.slug}/issues`
  async function list<Item>(path: string, item: z.ZodType<Item>): Promise<Item[]> {
    const items: Item[] = []
    for (let page = 1; page <= limits.forgePages; page++) {
      const found = await ghJson(target, ['api', `${path}per_page=100&page=${page}`], z.array(item))
      items.push(...found)
      if (found.length < 100) return items
    }
    throw new Failure('gh', `${path} has more than ${limits.forgePages} pages.`)
  }
  return {
    root: `https://${target.host ?? process.env.GH_HOST ?? 'github.com'}`,
    slug: target.slug,
    get: (number) => ghJson(target, ['api', `${issues}/${number}`], issueSchema),
    comments: (number) => list(`${issues}/${number}/comments?`, commentSchema),
    blockers: (number) => list(`${issues}/${number}/dependencies/blocked_by?`, issueSchema),
    labelled: (label) => list(`${issues}?state=open&labels=${encodeURIComponent(label)}&`, issueSchema),
    setState(number, state) {
      const fields = JSON.stringify({ state, state_reason: state === 'open' ? 'reopened' : 'completed' })
      return gh(target, ['api', `${issues}/${number}`, '--method', 'PATCH', '--input', '-'], fields)
    },
    comment: (number, body) => gh(target, ['issue', 'comment', String(number), '--body-file', '-'], body),
  }
}

export function giteaIssues(gitea: Gitea): IssueHost {
  const labelledSchema = issueSchema.extend({ labels: z.array(z.object({ name: z.string() })) })
  return {
    root: gitea.root,
    slug: gitea.slug,
    get: (number) => askGitea(gitea, 'GET', `issues/${number}`, issueSchema),
    comments: (number) => askGitea(gitea, 'GET', `issues/${number}/comments`, z.array(commentSchema)),
    blockers: (number) => listGitea(gitea, `issues/${number}/dependencies`, issueSchema),
    // Gitea drops a label that it does not know from the question, and then answers with every issue.
    async labelled(label) {
      const path = `issues?state=open&type=issues&labels=${encodeURIComponent(label)}`
      const found = await listGitea(gitea, path, labelledSchema)
      return found.filter(({ labels }) => labels.some(({ name }) => name.toLowerCase() === label.toLowerCase()))
    },
    setState: (number, state) => askGitea(gitea, 'PATCH', `issues/${number}`, z.unknown(), { state }),
    comment: async (number, body) =>
      (await askGitea(gitea, 'POST', `issues/${number}/comments`, commentSchema, { body })).html_url,
  }
}

export function getIssue(host: IssueHost, number: number): Promise<Answer> {
  return host.get(number).catch((error) => {
    const missing = `${host.root}/${host.slug} has no issue ${number}, or it may not be read with this login.`
    throw isNotFound(error) ? new Failure('no-issue', missing) : error
  })
}

export async function isClosedOn(host: IssueHost, number: number): Promise<boolean> {
  const { state, pull_request } = await getIssue(host, number)
  return state === 'closed' && (!pull_request || !!pull_request.merged_at)
}

export async function setStateOn(host: IssueHost, number: number, state: 'open' | 'closed'): Promise<void> {
  const issue = await getIssue(host, number)
  const isUnwanted = issue.state_reason === 'not_planned' || issue.state_reason === 'duplicate'
  if (issue.state !== state && !(state === 'open' && isUnwanted)) await host.setState(number, state)
}

/** A server's own idea of its address may not be the one that reaches it. A pull request is an issue too. */
function addressOf({ root }: IssueHost, { html_url, number }: Answer): string {
  return `${root}/${html_url.split('/').slice(-4, -2).join('/')}/issues/${number}`
}

/** `repo` is our name for the host's repo, if we have one. */
export async function readHosted(host: IssueHost, number: number, repo: string | undefined): Promise<Issue> {
  const issue = await getIssue(host, number)
  if (issue.pull_request) throw new Failure('no-issue', `${host.slug}#${number} is a pull request. Name an issue.`)
  const [comments, blockers] = await Promise.all([
    host.comments(number),
    // A server may be too old for blockers, or have them switched off.
    host.blockers(number).catch((error) => (isNotFound(error) ? [] : Promise.reject(error))),
  ])
  return {
    id: `${repo ?? host.slug}-${issue.number}`
      .replace(/[^\p{L}\p{N}_]+/gu, '-')
      .replace(/^-/, '')
      .toLowerCase(),
    repo,
    address: addressOf(host, issue),
    title: issue.title,
    author: issue.user,
    body: issue.body,
    isClosed: issue.state === 'closed',
    comments: comments.map(({ user, body }) => ({ author: user, body })),
    blockers: blockers.filter(({ state }) => state !== 'closed').map((blocker) => addressOf(host, blocker)),
  }
}
