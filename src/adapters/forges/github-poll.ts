import type { ChangeStatus } from '../../events/merge.js'
import { Failure } from '../../failure.js'
import { isoTime, shortCommit } from '../../text/wording.js'
import { fetchTips, type Tips } from '../git/branches.js'
import { commitOf } from '../git/history.js'
import { write } from '../git/write.js'
import type { ChangeRef, Repo } from '../ports/repos.js'
import { isMergeDropped, mergedStatus, statusInGit } from './change-status.js'
import type { Target } from './gh.js'
import { compareWithBase } from './github-base.js'
import { judgeChecks } from './github-checks.js'
import { expectedChecks } from './github-expected.js'
import { findPull, type Pull, viewPull } from './github-pulls.js'
import { queueStatus, viewQueue } from './github-queue.js'

async function mergedPullStatus(repo: Repo, change: ChangeRef, pull: Pull, tips: Tips): Promise<ChangeStatus> {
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
  const seen = await mergedStatus(repo, change, { head: pull.headRefOid, commit }, tips.base)
  if (seen.merge === null || pull.mergedAt === null) return seen
  return { ...seen, merge: { ...seen.merge, at: isoTime(Date.parse(pull.mergedAt)) } }
}

function checksOf(seen: ChangeStatus, pull: Pull, expected: string[]): Partial<ChangeStatus> {
  // No field says which commit a check ran on, so until the heads agree the results may be an earlier commit's.
  if (pull.headRefOid !== seen.head) {
    return { checks: 'pending', detail: `GitHub has not yet seen ${shortCommit(seen.head)}` }
  }
  if (pull.mergeable === 'UNKNOWN') {
    return { checks: 'pending', detail: 'GitHub is still working out whether it can be merged' }
  }
  return judgeChecks(pull.statusCheckRollup ?? [], expected)
}

/** GitHub says only that a pull request is blocked. Its reviews and checks are the usual reasons why. */
function demandsOf(pull: Pull, { checks, detail }: ChangeStatus): Partial<ChangeStatus> {
  if (pull.isDraft) return { needsPerson: 'its pull request is a draft' }
  if (pull.reviewDecision === 'CHANGES_REQUESTED') return { needsPerson: 'a reviewer has requested changes' }
  if (pull.reviewDecision === 'REVIEW_REQUIRED') return { awaits: 'a required review' }
  if (pull.mergeStateStatus !== 'BLOCKED') return {}
  if (checks === 'pending' || checks === 'red') return { awaits: `its checks (${detail})` }
  return { awaits: `a rule of ${pull.baseRefName}, such as resolved conversations or signed commits` }
}

async function openPullStatus(target: Target, seen: ChangeStatus, pull: Pull): Promise<ChangeStatus> {
  const [expected, queue] = await Promise.all([
    expectedChecks(target, pull.baseRefName),
    viewQueue(target, pull.number),
  ])
  // A protection rule may insist on an up-to-date branch even where only the Mind's files changed.
  const behind = seen.behind || pull.mergeStateStatus === 'BEHIND'
  const checked = { ...seen, behind, ...checksOf(seen, pull, expected) }
  const onBase =
    checked.checks === 'red' && (await compareWithBase(target, pull.baseRefName, pull.statusCheckRollup ?? []))
  return { ...checked, ...onBase, ...demandsOf(pull, checked), queued: false, ...queueStatus(queue, seen.head) }
}

async function pullStatus(
  target: Target,
  repo: Repo,
  change: ChangeRef,
  pull: Pull,
  tips: Tips,
): Promise<ChangeStatus> {
  const isForBase = pull.baseRefName === change.base
  // GitHub calls it merged for ever, whatever becomes of the base.
  if (pull.state === 'MERGED' && isForBase && !(await isMergeDropped(repo, change, tips)))
    return mergedPullStatus(repo, change, pull, tips)
  const seen = await statusInGit(repo, change, tips)
  if (seen.state !== 'open') return seen
  if (!isForBase) return { ...seen, state: 'closed', detail: `its pull request now targets ${pull.baseRefName}` }
  return pull.state === 'OPEN' ? openPullStatus(target, seen, pull) : { ...seen, state: 'closed' }
}

/** GitHub is asked first, so that the fetch brings every commit that it names. */
export async function pollPull(
  target: Target,
  repo: Repo,
  change: ChangeRef,
): Promise<{ seen: ChangeStatus; pull: Pull | undefined }> {
  const pull = await (change.pullRequest ? viewPull(target, change.pullRequest.number) : findPull(target, repo, change))
  const tips = await fetchTips(repo, change)
  if (pull === undefined) return { pull, seen: await statusInGit(repo, change, tips) }
  const seen = await pullStatus(target, repo, { ...change, pullRequest: pull }, pull, tips)
  return { pull, seen: { ...seen, labels: pull.labels.map(({ name }) => name) } }
}
