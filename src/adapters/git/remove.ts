import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Failure } from '../../failure.js'
import { remove } from '../files.js'
import type { Repo } from '../ports/repos.js'
import { isAncestor, split } from './history.js'
import { git } from './run.js'
import { readRecord, uncommitted, unfinishedOperation } from './worktree-state.js'
import { tryWrite } from './write.js'

/** `worktree prune` would also forget the person's own worktrees on a disk that is not mounted. */
export async function discard(repo: Repo, path: string): Promise<void> {
  if (existsSync(join(path, '.git', 'HEAD'))) throw new Failure('not-ours', `${path} is a repo, not a worktree.`)
  await remove(path)
  await tryWrite(repo.path, ['worktree', 'remove', '--force', '--force', path])
}

/** The branch holds only the id of a submodule's commit. The commit itself would go with the worktree. */
async function hasUnpublishedSubmodule(path: string): Promise<boolean> {
  const links = split(await git(path, ['ls-files', '--stage', '-z']), '\0').filter((row) => row.startsWith('160000'))
  for (const link of links) {
    const folder = join(path, link.slice(link.indexOf('\t') + 1))
    if (!existsSync(join(folder, '.git'))) continue
    if ((await git(folder, ['rev-list', '-1', 'HEAD', '--branches', '--not', '--remotes'])) !== '') return true
  }
  return false
}

async function branchHoldsAll(path: string): Promise<boolean> {
  const branch = (await readRecord(path))?.branch
  if (!branch || (await unfinishedOperation(path))) return false
  if (!(await isAncestor(path, 'HEAD', `refs/heads/${branch}`).catch(() => false))) return false
  return (await uncommitted(path)).work.length === 0 && !(await hasUnpublishedSubmodule(path))
}

export async function removeIfClean(repo: Repo, path: string): Promise<boolean> {
  if (existsSync(path) && !(await branchHoldsAll(path))) return false
  await discard(repo, path)
  return true
}
