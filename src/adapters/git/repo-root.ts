import { existsSync, realpathSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { readOrEmpty } from '../files.js'

const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory()

/** Whether a folder is the top of a checkout. As for git, a `.git` folder counts only if it holds a repository. */
export function isRepoRoot(folder: string): boolean {
  const dotGit = join(folder, '.git')
  return isFolder(dotGit)
    ? ['HEAD', 'objects', 'refs'].every((name) => existsSync(join(dotGit, name)))
    : existsSync(dotGit)
}

/** The top of the checkout that holds a real path. */
export function repoRootOf(path: string): string | undefined {
  if (isRepoRoot(path)) return path
  return dirname(path) === path ? undefined : repoRootOf(dirname(path))
}

/** The git folder that the checkout at `top` shares with its repo's other worktrees. It starts no process. */
export function commonFolderOf(top: string): string | undefined {
  const dotGit = resolve(top, '.git')
  if (!existsSync(dotGit)) return undefined
  const own = isFolder(dotGit) ? dotGit : resolve(top, readOrEmpty(dotGit).replace('gitdir: ', '').trim())
  return resolve(own, readOrEmpty(join(own, 'commondir')).trim())
}

/** Whether a checkout's submodule has its files. Behind a link there may be any repo at all. */
export function isFilled(checkout: string, submodule: string): boolean {
  const folder = join(realpathSync(checkout), submodule)
  return isRepoRoot(folder) && realpathSync(folder) === folder
}
