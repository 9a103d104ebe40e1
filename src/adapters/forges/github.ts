import type { ChangeStatus } from '../../events/merge.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { shortCommit } from '../../text/wording.js'
import { push } from '../git/advance.js'
import { branchPrefix, fetchTips, remoteOf } from '../git/branches.js'
import { isAncestor } from '../git/history.js'
import { runHooks } from '../git/hooks.js'
import type { ChangeRef, Forge } from '../ports/repos.js'
import { publishBranch, updateBranch } from './branch.js'
import { refuseByStatus } from './change-status.js'
import { ghFailure, type Target, targetOf, tryGh } from './gh.js'
import { diagnose, hasMergeQueue } from './github-diagnose.js'
import { pollPull } from './github-poll.js'
import { describePull, findPull, fitTitle, openPull, type Pull, viewPull } from './github-pulls.js'
import { viewQueue, withdrawPull } from './github-queue.js'
import { revertOnBase } from './revert.js'

/** GitHub's or gh's own no. After any other error, such as a timeout, the merge may still happen. */
const definiteNo = /is not mergeable|was modified|not allowed|still a draft|rule violations|correct permissions/i

const publish: Forge['publish'] = async (repo, change, description) => {
  const target = await targetOf(repo)
  const pull = await findPull(target, repo, change)
  const pullRequest = pull ? { number: pull.number, url: pull.url } : null
  // A push now could only bring back a branch that was deleted on purpose.
  if (pull && pull.state !== 'OPEN') return { remote: await remoteOf(repo), pullRequest }
  const remote = await publishBranch(repo, change)
  if (pull) {
    await describePull(target, pull.number, description)
    return { remote, pullRequest }
  }
  const { base, published = change.head } = await fetchTips(repo, change)
  if (await isAncestor(repo.path, published, base)) return { remote, pullRequest: null }
  return { remote, pullRequest: await openPull(target, change.branch, change.base, description) }
}

const isBlocked = ({ mergeStateStatus }: Pull): boolean => ['BLOCKED', 'BEHIND'].includes(mergeStateStatus)

/** Only a squash of a branch that was brought up to date leaves out what the base has dropped. */
async function refuseDropped(
  target: Target,
  { base }: ChangeRef,
  { droppedHistory }: ChangeStatus,
): Promise<string | undefined> {
  const holding = `it has commits that ${base} has dropped`
  if (droppedHistory === 'present') return `${holding}. \`shiftledger recheck\` takes their changes out`
  if (droppedHistory && (await hasMergeQueue(target, base)))
    return `${holding}, and a merge queue may not squash. Rebase the task's own commits onto ${base}`
  return undefined
}

const merge: Forge['merge'] = async (repo, change, { title, body = '', upToDate }) => {
  const target = await targetOf(repo)
  for (let attempt = 0; attempt < limits.gitAttempts; attempt++) {
    const { seen, pull } = await pollPull(target, repo, change)
    const refused = refuseByStatus(change, seen, upToDate)
    if (refused !== undefined) return { refused }
    if (seen.merge) return { commit: seen.merge.commit }
    if (pull === undefined) return { refused: `${change.branch} has no pull request` }
    if (pull.isDraft) return { refused: `${pull.url} is a draft` }
    // Where there is a queue, gh would answer a blocked pull request by arming auto-merge.
    if (isBlocked(pull))
      return { refused: seen.needsPerson ?? `it awaits ${seen.awaits ?? `an update from ${change.base}`}` }
    const unsafe = await refuseDropped(target, change, seen)
    if (unsafe !== undefined) return { refused: unsafe }

    const method = seen.droppedHistory ? 'squash' : repo.method
    const args = ['pr', 'merge', String(pull.number), `--${method}`, '--match-head-commit', seen.head]
    const ran = await tryGh(target, [...args, '--subject', `${fitTitle(title)} (#${pull.number})`, '--body', body])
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
    if (!ran.error.includes('Base branch was modified')) return { refused: ran.error.split('\n', 1).join('') }
  }
  return { refused: `${change.base} kept moving` }
}

const revert: Forge['revert'] = async (repo, change, mergeCommit) => {
  const target = await targetOf(repo)
  const { commit, title, refused } = await revertOnBase(repo, change, mergeCommit)
  const remote = await remoteOf(repo)
  if (refused === undefined || remote === null) return { commit, pullRequest: null }
  const branch = `${branchPrefix}revert-${shortCommit(mergeCommit)}`
  await runHooks(repo, { commit, remote, branch })
  // If the branch is there already, an earlier call pushed it.
  const pushed = await push(repo.path, remote, commit, branch)
  if (typeof pushed !== 'string') throw new Failure('revert-refused', `${refused}\n${pushed.refused}`)
  const body = `This reverts commit ${mergeCommit}.`
  return { commit: null, pullRequest: await openPull(target, branch, change.base, { title, body }) }
}

export const githubForge: Forge = {
  summary: 'opens pull requests',
  publish,
  describe: async (repo, { number }, body) => describePull(await targetOf(repo), number, { title: '', body }),
  poll: async (repo, change) => (await pollPull(await targetOf(repo), repo, change)).seen,
  update: updateBranch,
  merge,
  revert,
  diagnose,
}
