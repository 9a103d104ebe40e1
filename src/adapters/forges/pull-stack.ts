// A stacked change's pull request is against its parents, so that it shows its own diff.
import { Failure } from '../../failure.js'
import { push } from '../git/advance.js'
import { fetchTips } from '../git/branches.js'
import { footingOf } from '../git/stack.js'
import type { ChangeRef, Repo } from '../ports/repos.js'
import { updateBranch } from './branch.js'
import type { PullHost } from './pull-host.js'
import { targetOf } from './stack-status.js'

/** The branch that a published head's pull request belongs against. One that joins several parents is made here. */
export async function baseForPull(repo: Repo, change: ChangeRef): Promise<string> {
  const { base, parents, head } = change
  if (!parents?.length) return base
  const tips = await fetchTips(repo, change)
  const footing = await footingOf(repo.path, tips, parents, head)
  const target = targetOf(footing, base)
  const isJoin = target !== base && !parents.some(({ branch }) => branch === target)
  if (!footing || !isJoin || tips.remote === null) return target
  const pushed = await push(repo.path, tips.remote, footing.from, target)
  if (typeof pushed !== 'string') throw new Failure('push-refused', pushed.refused)
  return target
}

async function retarget(host: PullHost, { pullRequest }: ChangeRef, base: string): Promise<void> {
  if (pullRequest && (await host.view(pullRequest.number)).baseRefName !== base)
    await host.edit(pullRequest.number, { base })
}

/** Updates a stacked change, and moves its pull request with it. */
export async function updatePull(host: PullHost, repo: Repo, change: ChangeRef): Promise<string> {
  // A push sets the base's checks off only if the pull request is against the base by then.
  const isLast = change.parents?.every(({ landing }) => landing !== null)
  if (isLast) await retarget(host, change, change.base)
  const head = await updateBranch(repo, change)
  if (!isLast) await retarget(host, change, await baseForPull(repo, { ...change, head }))
  return head
}
