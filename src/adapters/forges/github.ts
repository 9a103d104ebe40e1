import type { ChangeStatus } from '../../events/merge.js'
import type { Repo } from '../ports/repos.js'
import { ghFailure, type Target, targetOf, tryGh } from './gh.js'
import { diagnose, hasMergeQueue } from './github-diagnose.js'
import { listOpen } from './github-open.js'
import { openPullStatus } from './github-poll.js'
import { bodyOfPull, editPull, type GitHubPull, listPulls, openPull, viewPull } from './github-pulls.js'
import { viewQueue, withdrawPull } from './github-queue.js'
import { mayWrite, readDiscussion } from './github-threads.js'
import { pullForge } from './pull-forge.js'
import type { MergeOrder, PullHost } from './pull-host.js'

/** GitHub's or gh's own no. After any other error, such as a timeout, the merge may still happen. */
const definiteNo = /is not mergeable|was modified|not allowed|still a draft|rule violations|correct permissions/i

const isBlocked = ({ mergeStateStatus }: GitHubPull): boolean => ['BLOCKED', 'BEHIND'].includes(mergeStateStatus)

async function merge(
  target: Target,
  seen: ChangeStatus,
  pull: GitHubPull,
  { method, title, body }: MergeOrder,
): ReturnType<PullHost['merge']> {
  const base = pull.baseRefName
  // Where there is a queue, gh would answer a blocked pull request by arming auto-merge.
  if (isBlocked(pull)) return { refused: seen.needsPerson ?? `it awaits ${seen.awaits ?? `an update from ${base}`}` }
  if (seen.droppedHistory && (await hasMergeQueue(target, base))) {
    const mend = `Rebase the task's own commits onto ${base}`
    return { refused: `it has commits that ${base} has dropped, and a merge queue may not squash. ${mend}` }
  }
  const args = ['pr', 'merge', String(pull.number), `--${method}`, '--match-head-commit', seen.head]
  const ran = await tryGh(target, [...args, '--subject', title, '--body', body])
  // The exit code is 0 for a merge that is only queued, and may not be for one that happened.
  const after = await viewPull(target, pull.number)
  if (after.state === 'MERGED' && after.mergeCommit) return { commit: after.mergeCommit.oid }
  const queue = await viewQueue(target, pull.number)
  if (queue.autoMergeRequest && !queue.isInMergeQueue && isBlocked(after)) {
    await withdrawPull(pull)
    return { refused: `${pull.url} became blocked as it was being merged` }
  }
  if (ran.error === undefined || queue.isInMergeQueue) return { queued: true }
  if (!definiteNo.test(ran.error)) throw ghFailure(args, ran)
  return ran.error.includes('Base branch was modified') ? 'again' : { refused: ran.error.split('\n', 1).join('') }
}

async function hostOf(repo: Repo): Promise<PullHost<GitHubPull>> {
  const target = await targetOf(repo)
  return {
    list: (branch) => listPulls(target, branch),
    listOpen: () => listOpen(target),
    view: (number) => viewPull(target, number),
    open: (...args) => openPull(target, ...args),
    bodyOf: (number) => bodyOfPull(target, number),
    edit: (...args) => editPull(target, ...args),
    judge: (...args) => openPullStatus(target, ...args),
    merge: (...args) => merge(target, ...args),
    discussion: (number) => readDiscussion(target, number),
    mayWrite: (login) => mayWrite(target, login),
    diagnose: () => diagnose(target, repo),
  }
}

export const githubForge = pullForge('opens pull requests on GitHub', hostOf)
