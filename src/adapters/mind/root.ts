import { existsSync } from 'node:fs'
import { realpath } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import { Failure } from '../../failure.js'
import { isRepoRoot } from '../git/repo-root.js'

/** The real path of the git repo around a folder or file, which need not exist. It starts no process. */
export async function findMindRoot(folderOrFile: string): Promise<string | undefined> {
  const existing = ancestry(resolve(folderOrFile)).find((path) => existsSync(path)) ?? '/'
  return ancestry(await realpath(existing)).find(isRepoRoot)
}

export async function requireMindRoot(folder: string): Promise<string> {
  const root = existsSync(folder) ? await findMindRoot(folder) : undefined
  if (root !== undefined) return root
  const mend = 'Run `shiftledger init` to make one, or name one with --mind.'
  throw new Failure('no-mind', `${resolve(folder)} is not in a git repo, so there is no Mind. ${mend}`)
}

function ancestry(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...ancestry(dirname(path))]
}
