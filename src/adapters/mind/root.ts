import { existsSync } from 'node:fs'
import { realpath } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { Failure } from '../../failure.js'
import { readOrEmpty } from '../files.js'
import { isRepoRoot } from '../git/repo-root.js'
import { markdownUnder } from './files.js'
import { ownFolderOf, restoreOwnFolder } from './own-branch.js'

/** The real path of the git repo around a folder or file, which need not exist. It starts no process. */
export async function findRepoRoot(folderOrFile: string): Promise<string | undefined> {
  const existing = ancestry(resolve(folderOrFile)).find((path) => existsSync(path)) ?? '/'
  return ancestry(await realpath(existing)).find(isRepoRoot)
}

/** The Mind that the repo around a path has on a branch of its own, else that repo. */
export async function findMindRoot(folderOrFile: string): Promise<string | undefined> {
  const top = await findRepoRoot(folderOrFile)
  if (top === undefined) return undefined
  // Neither kind gives way to the other, so that no merged file and no pushed branch can stand in for a Mind.
  return ownFolderOf(top) ?? (holdsMind(top) ? top : ((await restoreOwnFolder(top)) ?? top))
}

/** Whether a checkout has a configuration, a brief or a task among its files. */
export function holdsMind(top: string): boolean {
  const has = (folder: string, sign: RegExp): boolean =>
    markdownUnder(top, folder).some((path) => sign.test(readOrEmpty(join(top, path))))
  return (
    existsSync(join(top, 'shiftledger.yaml')) || has('batches', /review.?at/i) || has('draft', /^(repos|witness):/im)
  )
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
