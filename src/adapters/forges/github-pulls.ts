import * as z from 'zod'
import type { PullRequest } from '../../events/merge.js'
import { Failure } from '../../failure.js'
import { checkSchema } from './checks.js'
import { gh, ghFailure, ghJson, type Target, tryGh } from './gh.js'

const pullSchema = z.object({
  number: z.int(),
  url: z.string(),
  state: z.enum(['OPEN', 'CLOSED', 'MERGED']),
  isDraft: z.boolean(),
  isCrossRepository: z.boolean(),
  baseRefName: z.string(),
  headRefOid: z.string().regex(/^[0-9a-f]{40,}$/),
  mergeable: z.string(),
  mergeStateStatus: z.string(),
  reviewDecision: z.string(),
  mergeCommit: z.object({ oid: z.string() }).nullable(),
  mergedAt: z.string().nullable(),
  updatedAt: z.string(),
  labels: z.array(z.object({ name: z.string() })),
  statusCheckRollup: z.array(checkSchema).nullable(),
})
export type GitHubPull = z.infer<typeof pullSchema>

const json = ['--json', Object.keys(pullSchema.shape).join(',')]

export function viewPull(target: Target, number: number): Promise<GitHubPull> {
  return ghJson(target, ['pr', 'view', String(number), ...json], pullSchema)
}

/** `--head` matches by name alone, so a fork's branch can match too. */
export async function listPulls(target: Target, branch: string): Promise<GitHubPull[]> {
  const args = ['pr', 'list', '--head', branch, '--state', 'all', '--limit', '100', ...json]
  const pulls = await ghJson(target, args, z.array(pullSchema))
  return pulls.filter((pull) => !pull.isCrossRepository)
}

export async function openPull(
  target: Target,
  branch: string,
  base: string,
  { title, body }: { title: string; body: string },
): Promise<PullRequest> {
  const args = ['pr', 'create', '--head', branch, '--base', base, '--title', title]
  const ran = await tryGh(target, [...args, '--body-file', '-'], body)
  if (ran.error !== undefined && !ran.error.includes('already exists')) throw ghFailure(args, ran)
  const [url, number] = /https?:\/\/\S+\/pull\/(\d+)/.exec(ran.error ?? ran.stdout) ?? []
  if (url === undefined) throw new Failure('gh', `gh pr create named no pull request: ${ran.error ?? ran.stdout}`)
  return { number: Number(number), url }
}

export async function bodyOfPull(target: Target, number: number): Promise<string> {
  return (await ghJson(target, ['pr', 'view', String(number), '--json', 'body'], z.object({ body: z.string() }))).body
}

/** Not `gh pr edit`, which in releases still widely packaged asks for a field that GitHub has withdrawn. */
export async function editPull(target: Target, number: number, fields: object): Promise<void> {
  const args = ['api', `repos/{owner}/{repo}/pulls/${number}`, '--method', 'PATCH', '--input', '-']
  await gh(target, args, JSON.stringify(fields))
}
