import * as z from 'zod'
import type { PullRequest } from '../../events/merge.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { clip, oneLine } from '../../text/printable.js'
import { isAncestor } from '../git/history.js'
import type { ChangeRef, Repo } from '../ports/repos.js'
import { gh, ghFailure, ghJson, type Target, tryGh } from './gh.js'
import { checkSchema } from './github-checks.js'
import { withPacket } from './pull-body.js'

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
  labels: z.array(z.object({ name: z.string() })),
  statusCheckRollup: z.array(checkSchema).nullable(),
})
export type Pull = z.infer<typeof pullSchema>

const json = ['--json', Object.keys(pullSchema.shape).join(',')]

interface Description {
  title: string
  body: string
}

export function fitTitle(title: string): string {
  return clip(oneLine(title), limits.githubTitleChars)
}

export function viewPull(target: Target, number: number): Promise<Pull> {
  return ghJson(target, ['pr', 'view', String(number), ...json], pullSchema)
}

/** `--head` matches by name alone, so a fork's branch can match too. */
async function listPulls(target: Target, branch: string, base: string): Promise<Pull[]> {
  const args = ['pr', 'list', '--head', branch, '--state', 'all', '--limit', '100', ...json]
  const pulls = await ghJson(target, args, z.array(pullSchema))
  return pulls.filter((pull) => !pull.isCrossRepository && pull.baseRefName === base)
}

/** A finished pull request counts only if it held this head. Any other belongs to an earlier round of the task. */
export async function findPull(target: Target, repo: Repo, change: ChangeRef): Promise<Pull | undefined> {
  const pulls = await listPulls(target, change.branch, change.base)
  for (const state of ['MERGED', 'OPEN', 'CLOSED']) {
    for (const pull of pulls.filter((candidate) => candidate.state === state)) {
      if (state === 'OPEN' || (await isAncestor(repo.path, change.head, pull.headRefOid).catch(() => false)))
        return pull
    }
  }
  return undefined
}

export async function openPull(
  target: Target,
  branch: string,
  base: string,
  { title, body }: Description,
): Promise<PullRequest> {
  const args = ['pr', 'create', '--head', branch, '--base', base, '--title', fitTitle(title) || branch]
  const ran = await tryGh(target, [...args, '--body-file', '-'], withPacket('', body))
  if (ran.error !== undefined && !ran.error.includes('already exists')) throw ghFailure(args, ran)
  const [url, number] = /https?:\/\/\S+\/pull\/(\d+)/.exec(ran.error ?? ran.stdout) ?? []
  if (url === undefined) throw new Failure('gh', `gh pr create named no pull request: ${ran.error ?? ran.stdout}`)
  return { number: Number(number), url }
}

/** An empty title leaves it as it is. Not `gh pr edit`, which in releases still widely packaged asks for a field that GitHub has withdrawn. */
export async function describePull(target: Target, number: number, { title, body }: Description): Promise<void> {
  const now = await ghJson(target, ['pr', 'view', String(number), '--json', 'body'], z.object({ body: z.string() }))
  const fields = JSON.stringify({ title: fitTitle(title) || undefined, body: withPacket(now.body, body) })
  await gh(target, ['api', `repos/{owner}/{repo}/pulls/${number}`, '--method', 'PATCH', '--input', '-'], fields)
}
