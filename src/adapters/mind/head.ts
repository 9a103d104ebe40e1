import { join } from 'node:path'
import { isMindFile } from '../../documents/mind-files.js'
import { readOrEmpty } from '../files.js'
import { changedFiles, commitOf, currentBranch } from '../git/history.js'

/** `run` asks twice a second, so git is started only where HEAD is no plain file, as in a worktree or under reftable. */
export async function checkedOutBranch(root: string): Promise<string | undefined> {
  const head = readOrEmpty(join(root, '.git', 'HEAD'))
  if (head !== '' && !head.includes('/.invalid')) return /^ref: refs\/heads\/(.+)/.exec(head)?.[1]
  return (await currentBranch(root).catch(() => '')) || undefined
}

export async function hasLeft(root: string, branch: string): Promise<boolean> {
  if ((await checkedOutBranch(root)) === branch) return false
  const [tip, head] = await Promise.all([commitOf(root, `refs/heads/${branch}`), commitOf(root, 'HEAD')])
  return tip !== undefined && (head === undefined || (await changedFiles(root, tip, head)).some(isMindFile))
}
