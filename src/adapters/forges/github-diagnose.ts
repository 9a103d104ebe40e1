import * as z from 'zod'
import type { Repo } from '../ports/repos.js'
import { ghFailure, queryRepo, type Target, tryGh } from './gh.js'

const query = `query Settings($owner: String!, $name: String!, $base: String) {
  repository(owner: $owner, name: $name) {
    viewerPermission mergeCommitAllowed squashMergeAllowed autoMergeAllowed mergeQueue(branch: $base) { id }
  }
}`

const settingsSchema = z.object({
  /** Null for an app's token. */
  viewerPermission: z.string().nullable(),
  mergeCommitAllowed: z.boolean(),
  squashMergeAllowed: z.boolean(),
  autoMergeAllowed: z.boolean(),
  mergeQueue: z.object({}).nullable(),
})

export async function hasMergeQueue(target: Target, base: string): Promise<boolean> {
  return (await queryRepo(target, query, { base }, settingsSchema)).mergeQueue !== null
}

async function diagnoseSettings(target: Target, repo: Repo): Promise<string | undefined> {
  const { slug } = target
  const settings = await queryRepo(target, query, { base: repo.base }, settingsSchema)
  if (settings.viewerPermission === 'READ' || settings.viewerPermission === 'TRIAGE') {
    return `gh's account cannot write to ${slug}. Run gh auth login as one that can.`
  }
  // A queue chooses the method itself.
  if (settings.mergeQueue) {
    if (settings.autoMergeAllowed) return undefined
    return `${slug} has a merge queue, which gh joins through auto-merge. Turn on "Allow auto-merge" in its settings.`
  }
  const allowed = repo.method === 'squash' ? settings.squashMergeAllowed : settings.mergeCommitAllowed
  return allowed ? undefined : `${slug} does not allow method: ${repo.method}. Change the repo's "method".`
}

/** What a look asks, and for a repo with no pull request yet, the same of its newest commit. */
const readsOfChecks = [
  ['pr', 'list', '--state', 'all', '--limit', '1', '--json', 'statusCheckRollup'],
  ['api', 'repos/{owner}/{repo}/commits/HEAD/check-runs?per_page=1'],
]

async function diagnoseToken(target: Target): Promise<string | undefined> {
  for (const args of readsOfChecks) {
    const ran = await tryGh(target, args)
    if (ran.error?.includes('Resource not accessible')) {
      const mend = 'Run gh auth login, or use a token that may read checks, commit statuses and actions.'
      return `gh's token may not read the checks of ${target.slug}, so nothing could merge. ${mend}`
    }
    if (ran.error !== undefined) throw ghFailure(args, ran)
  }
  return undefined
}

export async function diagnose(target: Target, repo: Repo): Promise<string | undefined> {
  return (await diagnoseSettings(target, repo)) ?? (await diagnoseToken(target))
}
