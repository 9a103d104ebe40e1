import picomatch from 'picomatch'
import * as z from 'zod'
import type { ChangeStatus } from '../../events/merge.js'
import { hasCode } from '../../failure.js'
import { type Check, compareWithBase, judgeChecks, nameOf } from './checks.js'
import { askGitea, type Gitea, listGitea } from './gitea-api.js'
import { lastMerged, listOpenPulls } from './gitea-pulls.js'
import { listReviews, verdictsOf } from './gitea-reviews.js'
import type { ListedPull, Pull } from './pull-host.js'

const statusSchema = z.object({
  id: z.int(),
  context: z.string(),
  status: z.string(),
  target_url: z.string().nullish(),
  created_at: z.string(),
})

/** Unlike the protection rule itself, this needs no admin. */
const branchSchema = z.object({
  commit: z.object({ id: z.string() }),
  required_approvals: z.int(),
  enable_status_check: z.boolean(),
  status_check_contexts: z.array(z.string()).nullable(),
  user_can_merge: z.boolean(),
})
type Branch = z.infer<typeof branchSchema>

export function viewBranch(gitea: Gitea, name: string): Promise<Branch> {
  return askGitea(gitea, 'GET', `branches/${encodeURIComponent(name)}`, branchSchema)
}

/** The last word of each check. Gitea's own sum of them would count a warning as a success. */
async function checksOn(gitea: Gitea, commit: string): Promise<Check[]> {
  const statuses = (await listGitea(gitea, `commits/${commit}/statuses`, statusSchema)).sort((a, b) => a.id - b.id)
  return [...new Map(statuses.map((it) => [it.context, it])).values()].map(({ context, status, target_url }) => ({
    context,
    state: status,
    targetUrl: target_url,
    startedAt: statuses.find((it) => it.context === context)?.created_at,
  }))
}

/** Gitea has no way to ask for the checks of several commits. */
export async function listOpen(gitea: Gitea): Promise<ListedPull[]> {
  return (await listOpenPulls(gitea)).map((pull) => ({
    ...pull,
    checks: async () => judgeChecks(await checksOn(gitea, pull.headRefOid)).checks,
  }))
}

/** Each is a glob, in which a star matches a slash too. */
function unreported({ enable_status_check, status_check_contexts }: Branch, checks: Check[]): string[] {
  const flat = (name: string): string => name.replaceAll('/', '\x01').replace(/[()]/g, '\x02')
  const isMet = (glob: string): boolean =>
    checks.some((check) => picomatch.isMatch(flat(nameOf(check)), flat(glob), { dot: true }))
  return enable_status_check ? (status_check_contexts ?? []).filter((glob) => glob && !isMet(glob)) : []
}

/** The checks that all of a base's last few pull requests had before they merged. */
async function usualChecks(gitea: Gitea, base: string): Promise<string[]> {
  const namesOf = async ({ headRefOid, mergedAt }: Pull): Promise<string[]> =>
    (await checksOn(gitea, headRefOid))
      .filter(({ startedAt }) => Date.parse(startedAt ?? '') < Date.parse(mergedAt ?? ''))
      .map(nameOf)
  const [latest = [], ...earlier] = await Promise.all((await lastMerged(gitea, base, 3)).map(namesOf))
  return latest.filter((name) => earlier.every((names) => names.includes(name)))
}

async function demandsOf(gitea: Gitea, pull: Pull, base: Branch): Promise<Partial<ChangeStatus>> {
  if (pull.isDraft) return { needsPerson: 'its pull request is a draft' }
  const verdicts = verdictsOf(await listReviews(gitea, pull.number)).filter(({ official }) => official)
  if (verdicts.some(({ state }) => state === 'REQUEST_CHANGES')) return { needsPerson: 'someone has requested changes' }
  return verdicts.length < base.required_approvals ? { awaits: 'a required review' } : {}
}

export async function openPullStatus(gitea: Gitea, seen: ChangeStatus, pull: Pull): Promise<ChangeStatus> {
  const [base, checks] = await Promise.all([
    viewBranch(gitea, pull.baseRefName).catch((error) => (hasCode(error, 'not-found') ? null : Promise.reject(error))),
    checksOn(gitea, seen.head),
  ])
  // Gitea moves a pull request some moments after it has deleted the merged branch under it.
  if (!base)
    return { ...seen, checks: 'pending', detail: `Gitea has yet to move it off ${pull.baseRefName}`, queued: false }
  const required = unreported(base, checks)
  const isSettled = ['green', 'none'].includes(judgeChecks(checks, required).checks)
  const usual = isSettled ? await usualChecks(gitea, pull.baseRefName) : []
  return {
    ...seen,
    ...judgeChecks(checks, [...required, ...usual]),
    ...(await compareWithBase(checks, () => checksOn(gitea, base.commit.id))),
    ...(await demandsOf(gitea, pull, base)),
    queued: false,
  }
}
