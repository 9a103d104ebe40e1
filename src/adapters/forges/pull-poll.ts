import type { ChangeStatus } from '../../events/merge.js'
import { Failure } from '../../failure.js'
import { isoTime } from '../../text/wording.js'
import { branchPrefix, fetchTips, type Tips } from '../git/branches.js'
import { commitOf, isAncestor } from '../git/history.js'
import { write } from '../git/write.js'
import type { ChangeRef, Polled, Repo } from '../ports/repos.js'
import { isMergeDropped, mergedStatus, statusInGit } from './change-status.js'
import type { Pull, PullHost } from './pull-host.js'
import { readThreads } from './pull-threads.js'

/** A stacked change's may be against a parent's branch, even one that it no longer builds on. */
function isOurs({ baseRefName }: Pull, { base, parents }: ChangeRef): boolean {
  return baseRefName === base || (!!parents?.length && baseRefName.startsWith(branchPrefix))
}

/** A finished pull request counts only if it held this head. Any other belongs to an earlier round of the task. */
export async function findPull(host: PullHost, repo: Repo, change: ChangeRef): Promise<Pull | undefined> {
  const pulls = (await host.list(change.branch)).filter((pull) => isOurs(pull, change))
  for (const state of ['MERGED', 'OPEN', 'CLOSED']) {
    for (const pull of pulls.filter((candidate) => candidate.state === state)) {
      if (state === 'OPEN' || (await isAncestor(repo.path, change.head, pull.headRefOid).catch(() => false)))
        return pull
    }
  }
  return undefined
}

async function mergedPullStatus(repo: Repo, change: ChangeRef, pull: Pull, tips: Tips): Promise<ChangeStatus> {
  const commit = pull.mergeCommit && (await commitOf(repo.path, pull.mergeCommit.oid))
  if (!commit) throw new Failure('unseen', `${pull.url} is merged, but its commit is not on ${change.base} yet.`)
  // The host keeps a pull request's head after its branch is deleted.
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

async function pullStatus(
  host: PullHost,
  repo: Repo,
  change: ChangeRef,
  pull: Pull,
  tips: Tips,
): Promise<ChangeStatus> {
  const isForBase = pull.baseRefName === change.base
  // The host calls it merged for ever, whatever becomes of the base.
  if (pull.state === 'MERGED' && isForBase && !(await isMergeDropped(repo, change, tips)))
    return mergedPullStatus(repo, change, pull, tips)
  const seen = await statusInGit(repo, change, tips)
  if (seen.state !== 'open') return seen
  if (!isOurs(pull, change))
    return { ...seen, state: 'closed', detail: `its pull request now targets ${pull.baseRefName}` }
  if (pull.state !== 'OPEN') return { ...seen, state: 'closed' }
  if (!seen.stack || seen.stack.target === pull.baseRefName) return host.judge(seen, pull)
  return host.judge({ ...seen, behind: true, stack: { ...seen.stack, outdated: true } }, pull)
}

/** The host is asked first, so that the fetch brings every commit that it names. */
export async function pollPull(
  host: PullHost,
  repo: Repo,
  change: ChangeRef,
): Promise<{ seen: Polled; pull: Pull | undefined }> {
  const pull = await (change.pullRequest ? host.view(change.pullRequest.number) : findPull(host, repo, change))
  const tips = await fetchTips(repo, change)
  if (pull === undefined) return { pull, seen: await statusInGit(repo, change, tips) }
  const seen = await pullStatus(host, repo, { ...change, pullRequest: pull }, pull, tips)
  const said = seen.state === 'open' && (await readThreads(host, repo, await host.discussion(pull.number)))
  const closed = seen.state === 'closed' && pull.state === 'CLOSED' && { pullClosed: true }
  const updated = seen.state === 'open' && { updatedAt: pull.updatedAt }
  return { pull, seen: { ...seen, ...said, ...closed, ...updated, labels: pull.labels.map(({ name }) => name) } }
}
