// A Mind that `start` made: a branch of the code repo that shares no history with it, checked out in the git folder.
import { existsSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { readOrEmpty } from '../files.js'
import { fetchBranches, readRefs, remoteOf } from '../git/branches.js'
import { commonFolderOf } from '../git/repo-root.js'
import { git } from '../git/run.js'
import { commitTree, write } from '../git/write.js'
import { withoutWorkerEdits } from './history.js'

/** No task's branch can have this name, since those lie under `shiftledger/`. */
export const tasksBranch = 'shiftledger-tasks'

const inGitFolder = join('shiftledger', 'mind')

export const hasOwnBranch = (root: string): boolean => root.endsWith(`/${inGitFolder}`)

/** Where to fetch and push a Mind's branch from, since git follows a remote's relative path from the checkout that it runs in. */
export const fetchingFolderOf = (root: string): string =>
  root.endsWith(`/.git/${inGitFolder}`) ? join(root, '../../..') : root

/** Git links a worktree by absolute paths, which lead to the original once a repo is copied, and nowhere once it is moved. */
function relink(common: string, folder: string): void {
  const dotGit = join(folder, '.git')
  const link = readOrEmpty(dotGit).trim()
  const own = join(common, 'worktrees', basename(link))
  if (link === `gitdir: ${own}` || !link.startsWith('gitdir: /')) return
  writeFileSync(join(own, 'gitdir'), `${dotGit}\n`)
  writeFileSync(dotGit, `gitdir: ${own}\n`)
}

const folderIn = (top: string): string => join(commonFolderOf(top) ?? top, inGitFolder)

/** The Mind's folder in the repo that has a checkout at `top`, if it is there. It starts no process. */
export function ownFolderOf(top: string): string | undefined {
  if (hasOwnBranch(top)) return top
  const folder = folderIn(top)
  if (!existsSync(join(folder, '.git'))) return undefined
  relink(join(folder, '..', '..'), folder)
  return folder
}

async function checkOut(top: string, commit: string): Promise<string> {
  const folder = folderIn(top)
  // `--force` takes over a folder that was deleted but is still registered.
  const add = ['worktree', 'add', '--quiet', '--force', '--no-track', '-B', tasksBranch, folder, commit]
  await write(top, ['-c', 'core.sparseCheckout=false', ...add])
  return folder
}

/** Checks out the branch that a clone has been given, or whose folder was deleted. Undefined when there is none. */
export async function restoreOwnFolder(top: string): Promise<string | undefined> {
  const refs = await readRefs(top, [`refs/heads/${tasksBranch}`, `refs/remotes/*/${tasksBranch}`]).catch(
    () => undefined,
  )
  const [first] = refs?.values() ?? []
  const tip = refs?.get(`refs/heads/${tasksBranch}`) ?? refs?.get(`refs/remotes/origin/${tasksBranch}`) ?? first
  return tip && checkOut(top, await withoutWorkerEdits(top, tip.commit))
}

/** Takes the branch that another clone has pushed, and else begins it. */
export async function createOwnFolder(top: string): Promise<string> {
  const remote = await remoteOf({ path: top })
  // `doctor` reports a remote that cannot be reached.
  if (remote !== null) await fetchBranches(top, remote, [tasksBranch]).catch(() => undefined)
  const begin = async (): Promise<string> =>
    commitTree(top, await git(top, ['mktree']), [], `Begin the tasks and briefs of ${basename(top)}`)
  return (await restoreOwnFolder(top)) ?? checkOut(top, await begin())
}
