import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Failure } from '../../failure.js'
import type { Repo } from '../ports/repos.js'
import { privateFolderOf, removeAll } from '../sandbox/folders.js'
import { isAncestor } from './history.js'
import { sortLeftovers } from './leftovers.js'
import { reclaimWorktree } from './private/reclaim.js'
import { submoduleWithOwnWork } from './stray-work.js'
import { readRecord, unfinishedOperation } from './worktree-state.js'
import { tryWrite } from './write.js'

/** `worktree prune` would also forget the person's own worktrees on a disk that is not mounted. */
export async function discard(repo: Repo, path: string): Promise<void> {
  if (existsSync(join(path, '.git', 'HEAD'))) throw new Failure('not-ours', `${path} is a repo, not a worktree.`)
  await removeAll(path)
  await removeAll(privateFolderOf(path))
  await tryWrite(repo.path, ['worktree', 'remove', '--force', '--force', path])
}

async function branchHoldsAll(path: string): Promise<boolean> {
  const branch = (await readRecord(path))?.branch
  if (!branch || (await unfinishedOperation(path))) return false
  if (!(await isAncestor(path, 'HEAD', `refs/heads/${branch}`).catch(() => false))) return false
  const { work, leftOut } = await sortLeftovers(path, false)
  return work.length + leftOut.length === 0 && (await submoduleWithOwnWork(path)) === undefined
}

export async function removeIfClean(repo: Repo, path: string): Promise<boolean> {
  await reclaimWorktree(path)
  if (existsSync(path) && !(await branchHoldsAll(path))) return false
  await discard(repo, path)
  return true
}
