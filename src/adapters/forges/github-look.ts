import type { Sighting } from '../../events/shift/changes.js'
import { Failure } from '../../failure.js'
import { isoTime, shortCommit } from '../../projections/text.js'
import { fetchTips, type Tips } from '../git/branches.js'
import { commitOf } from '../git/history.js'
import { write } from '../git/write.js'
import type { ChangeRef, Repo } from '../ports/repos.js'
import type { Target } from './gh.js'
import { judgeChecks } from './github-checks.js'
import { findPull, type Pull, viewPull } from './github-pulls.js'
import { sight, sightMerged } from './sighting.js'

async function sightMergedPull(repo: Repo, change: ChangeRef, pull: Pull, tips: Tips): Promise<Sighting> {
  const commit = pull.mergeCommit && (await commitOf(repo.path, pull.mergeCommit.oid))
  if (!commit) throw new Failure('gh', `${pull.url} is merged, but its commit is not on ${change.base} yet.`)
  // GitHub keeps a pull request's head after its branch is deleted.
  if (tips.remote !== null && !(await commitOf(repo.path, pull.headRefOid))) {
    await write(repo.path, [
      'fetch',
      '--no-tags',
      '--no-write-fetch-head',
      tips.remote,
      `refs/pull/${pull.number}/head`,
    ])
  }
  const seen = await sightMerged(repo, change, { head: pull.headRefOid, commit }, tips.base)
  if (seen.merge === null || pull.mergedAt === null) return seen
  return { ...seen, merge: { ...seen.merge, at: isoTime(Date.parse(pull.mergedAt)) } }
}

function sightOpenPull(seen: Sighting, pull: Pull): Sighting {
  // No field says which commit a check ran on, so until the heads agree the results may be an earlier commit's.
  if (pull.headRefOid !== seen.head) {
    return { ...seen, checks: 'pending', detail: `GitHub has not yet seen ${shortCommit(seen.head)}` }
  }
  if (pull.mergeable === 'UNKNOWN') {
    return { ...seen, checks: 'pending', detail: 'GitHub is still working out whether it can be merged' }
  }
  // A protection rule may insist on an up-to-date branch even where only the Mind's files changed.
  const behind = seen.behind || pull.mergeStateStatus === 'BEHIND'
  return { ...seen, behind, ...judgeChecks(pull.statusCheckRollup ?? []) }
}

async function sightPull(repo: Repo, change: ChangeRef, pull: Pull, tips: Tips): Promise<Sighting> {
  const isForBase = pull.baseRefName === change.base
  if (pull.state === 'MERGED' && isForBase) return sightMergedPull(repo, change, pull, tips)
  const seen = await sight(repo, change, tips)
  if (seen.state !== 'open') return seen
  if (!isForBase) return { ...seen, state: 'closed', detail: `its pull request now targets ${pull.baseRefName}` }
  return pull.state === 'OPEN' ? sightOpenPull(seen, pull) : { ...seen, state: 'closed' }
}

/** GitHub is asked first, so that the fetch brings every commit that it names. */
export async function lookAtPull(
  target: Target,
  repo: Repo,
  change: ChangeRef,
): Promise<{ seen: Sighting; pull: Pull | undefined }> {
  const pull = await (change.pullRequest ? viewPull(target, change.pullRequest.number) : findPull(target, repo, change))
  const tips = await fetchTips(repo, change)
  if (pull === undefined) return { pull, seen: await sight(repo, change, tips) }
  const seen = await sightPull(repo, { ...change, pullRequest: pull }, pull, tips)
  return { pull, seen: { ...seen, labels: pull.labels.map(({ name }) => name) } }
}
