import type { ChangeStatus } from '../../events/merge.js'
import { shortCommit } from '../../text/wording.js'
import { compareWithBase, judgeChecks } from './checks.js'
import type { Target } from './gh.js'
import { checksOnBase } from './github-base.js'
import { expectedChecks } from './github-expected.js'
import type { GitHubPull } from './github-pulls.js'
import { queueStatus, viewQueue } from './github-queue.js'

function checksOf(seen: ChangeStatus, pull: GitHubPull, expected: string[]): Partial<ChangeStatus> {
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
function demandsOf(pull: GitHubPull, { checks, detail }: ChangeStatus): Partial<ChangeStatus> {
  if (pull.isDraft) return { needsPerson: 'its pull request is a draft' }
  if (pull.reviewDecision === 'CHANGES_REQUESTED') return { needsPerson: 'someone has requested changes' }
  if (pull.reviewDecision === 'REVIEW_REQUIRED') return { awaits: 'a required review' }
  if (pull.mergeStateStatus !== 'BLOCKED') return {}
  if (checks === 'pending' || checks === 'red') return { awaits: `its checks (${detail})` }
  return { awaits: `a rule of ${pull.baseRefName}, such as resolved conversations or signed commits` }
}

export async function openPullStatus(target: Target, seen: ChangeStatus, pull: GitHubPull): Promise<ChangeStatus> {
  const [expected, queue] = await Promise.all([
    expectedChecks(target, pull.baseRefName),
    viewQueue(target, pull.number),
  ])
  // A protection rule may insist on an up-to-date branch even where only the Mind's files changed.
  const behind = seen.behind || pull.mergeStateStatus === 'BEHIND'
  const checked = { ...seen, behind, ...checksOf(seen, pull, expected) }
  const onBase =
    checked.checks === 'red' &&
    (await compareWithBase(pull.statusCheckRollup ?? [], () => checksOnBase(target, pull.baseRefName)))
  return { ...checked, ...onBase, ...demandsOf(pull, checked), queued: false, ...queueStatus(queue, seen.head) }
}
