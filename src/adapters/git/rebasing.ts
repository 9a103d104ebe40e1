import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { readOrEmpty } from '../files.js'
import { commonFolderOf } from './repo-root.js'
import { git } from './run.js'

/** A rebase detaches its checkout, so git names no holder of the branch. An abort would undo any move made meanwhile. */
export async function isBeingRebased(cwd: string, ref: string): Promise<boolean> {
  const common = commonFolderOf(cwd) ?? (await git(cwd, ['rev-parse', '--path-format=absolute', '--git-common-dir']))
  const linked = await readdir(join(common, 'worktrees')).catch(() => [])
  return [common, ...linked.map((name) => join(common, 'worktrees', name))].some((folder) =>
    ['rebase-merge', 'rebase-apply'].some((kind) => readOrEmpty(join(folder, kind, 'head-name')).trim() === ref),
  )
}
