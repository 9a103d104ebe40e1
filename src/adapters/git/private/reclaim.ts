import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { readJson, remove } from '../../files.js'
import { hasPrivateRepo, removeAll, savedPointerOf } from '../../sandbox/folders.js'
import type { WorktreeRecord } from '../worktree-state.js'
import { importWork } from './import.js'
import { layoutOf } from './layout.js'
import { disarmNested } from './nested.js'

/**
 * Points a worktree at its real repo again, once nothing runs in it. A task's worktree keeps its commits, and any other
 * only its files. Whatever cuts this short, it can be done again.
 */
export async function reclaimWorktree(worktree: string): Promise<void> {
  if (!hasPrivateRepo(worktree)) return
  const pointer = await readFile(savedPointerOf(worktree), 'utf8')
  const layout = layoutOf(worktree, pointer)
  const branch = readJson<WorktreeRecord>(join(layout.own, 'shiftledger.json'))?.branch
  if (branch) await importWork(layout, branch)
  if (existsSync(worktree)) {
    await disarmNested(layout)
    await removeAll(join(worktree, '.git'))
    await writeFileAtomic(join(worktree, '.git'), pointer)
  }
  await remove(savedPointerOf(worktree))
  await removeAll(layout.repo)
}
