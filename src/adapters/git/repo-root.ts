import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'

/** Whether a folder is the top of a checkout. As for git, a `.git` folder counts only if it holds a repository. */
export function isRepoRoot(folder: string): boolean {
  const dotGit = join(folder, '.git')
  const isFolder = existsSync(dotGit) && statSync(dotGit).isDirectory()
  return isFolder ? ['HEAD', 'objects', 'refs'].every((name) => existsSync(join(dotGit, name))) : existsSync(dotGit)
}
