import { existsSync } from 'node:fs'
import { Failure } from '../../failure.js'
import { advance, push } from '../git/advance.js'
import { fetchTips, remoteOf, type Tips } from '../git/branches.js'
import { carriedTree, commitUndoing, findDropped, isCarriedOver } from '../git/dropped.js'
import { cleanMergeTree, isAncestor, log } from '../git/history.js'
import { runHooks } from '../git/hooks.js'
import { pushLfs } from '../git/lfs.js'
import { follow, footingOf, forkOf } from '../git/stack.js'
import { readRecord } from '../git/worktree-state.js'
import { commitTree } from '../git/write.js'
import type { ChangeRef, Repo } from '../ports/repos.js'
import { formerBaseOf } from './stack-status.js'

/** Returns the remote that now has the head. */
export async function publishBranch(repo: Repo, change: ChangeRef): Promise<string | null> {
  const remote = await remoteOf(repo)
  // The commit hooks see the whole change: a worker may have skipped them. What the base holds is past refusing.
  if (!change.landed) await runHooks(repo, { commit: change.head, from: change.from, remote, branch: change.branch })
  if (remote === null) return null
  await pushLfs(repo.path, remote, change.head)
  const pushed = await push(repo.path, remote, change.head, change.branch)
  if (pushed === 'advanced') return remote
  if (pushed !== 'moved') throw new Failure('push-refused', pushed.refused)
  const { published } = await fetchTips(repo, change)
  if (published !== undefined && (await isAncestor(repo.path, change.head, published))) return remote
  throw new Failure(
    'branch-diverged',
    `${change.branch} on ${remote} has commits that the one in ${repo.path} lacks, and a push is never forced. ` +
      `Merge ${remote}/${change.branch} into it, or delete it from ${remote}.`,
  )
}

async function isUpdateOf(cwd: string, commit: string, change: ChangeRef, tips: Tips): Promise<boolean> {
  const [parents = ''] = (await log(cwd, ['%P'], ['-1', commit])).flat()
  const [first, second] = parents.split(' ')
  if (first !== change.head || second === undefined) return false
  return isAncestor(cwd, second, await forkOf(cwd, tips, change.parents, commit))
}

async function buildUpdate(cwd: string, change: ChangeRef, tips: Tips): Promise<string> {
  const [{ branch, head, parents }, { base, baseName }] = [change, tips]
  const footing = await footingOf(cwd, tips, parents, head)
  const followed = footing && (await follow(cwd, tips, head, footing))
  if (followed && 'head' in followed) return followed.head
  if (followed)
    throw new Failure('conflict', `Merging its parents into ${branch} conflicts in ${followed.conflicts.join(', ')}.`)
  const dropped = await findDropped(cwd, tips, head, formerBaseOf(change))
  if (dropped && !isCarriedOver(dropped))
    return commitUndoing(cwd, tips, head, await carriedTree(cwd, tips, head, dropped), dropped)
  if (await isAncestor(cwd, base, head)) return head
  const tree = await cleanMergeTree(cwd, head, base, `Merging ${baseName} into ${branch}`)
  return commitTree(cwd, tree, [head, base], `Merge ${baseName} into ${branch}`)
}

export async function updateBranch(repo: Repo, change: ChangeRef): Promise<string> {
  const { branch, head } = change
  const tips = await fetchTips(repo, change)
  const { remote, published, local } = tips
  const moved = new Failure('head-moved', `${branch} is no longer at ${head}, so it was not updated.`)
  if (published !== head) {
    // An earlier call may have had its effect and lost its answer.
    if (published !== undefined && (await isUpdateOf(repo.path, published, change, tips))) return published
    throw moved
  }
  const updated = await buildUpdate(repo.path, change, tips)
  if (updated === head) return head
  // With no remote, the update would change the files of a person who is reading the branch.
  const holder = remote === null && local?.checkedOutAt
  if (holder && existsSync(holder) && !(await readRecord(holder)))
    throw new Failure(
      'checkout-busy',
      `${branch} is checked out at ${holder}. Switch branch there, so that it can be updated.`,
    )
  await runHooks(repo, { commit: updated, remote, branch })
  const outcome = await advance(repo.path, remote, branch, head, updated)
  if (outcome === 'advanced') return updated
  throw outcome === 'moved' ? moved : new Failure(outcome.code ?? 'push-refused', outcome.refused)
}
