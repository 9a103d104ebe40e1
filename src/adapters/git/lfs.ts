import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { readOrEmpty } from '../files.js'
import { commonFolderOf } from './repo-root.js'
import { tryGit } from './run.js'
import { write } from './write.js'

/** Git LFS makes its folder as soon as it meets a file. It starts no process, since most repos have none. */
export function usesLfs(path: string): boolean {
  const common = commonFolderOf(path)
  const hasObjects = common !== undefined && existsSync(join(common, 'lfs', 'objects'))
  return hasObjects || /^[^#\n]*\sfilter=lfs\b/m.test(readOrEmpty(join(path, '.gitattributes')))
}

/** A person may have chosen to leave pointers in their own checkout. Workers and checks need the content. */
export async function fillLfs(path: string, signal?: AbortSignal): Promise<void> {
  if (!usesLfs(path)) return
  for (const probe of [
    ['lfs', 'version'],
    ['config', '--get-regexp', '^filter\\.lfs\\.(clean|process)$'],
  ]) {
    if ((await tryGit(path, probe)).error === undefined) continue
    throw new Failure('no-program', `${path} keeps files in Git LFS. Install git-lfs, and run \`git lfs install\`.`)
  }
  await write(path, ['lfs', 'pull', '--include=', '--exclude='], { signal, timeout: limits.setupMs })
}

/** LFS leaves this to a `pre-push` hook, which a repo with hooks of its own often lacks. */
export async function pushLfs(cwd: string, remote: string, commit: string): Promise<void> {
  if (usesLfs(cwd)) await write(cwd, ['lfs', 'push', remote, commit], { timeout: limits.setupMs })
}
