// A confined command never writes to the person's repo. Its worktree points to a private one, which borrows the objects.
import { existsSync } from 'node:fs'
import { cp } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { readOrEmpty, remove } from '../../files.js'
import { privateFolderOf } from '../../sandbox/folders.js'

export interface Layout {
  worktree: string
  /** The worktree's real git folder. */
  own: string
  /** The real git folder that all worktrees share. */
  common: string
  /** The private repo. */
  repo: string
  /** The real repo's refs, as the private one was given them. */
  refsFile: string
  /** The repos within the worktree that are disarmed. */
  nestedFile: string
}

export function layoutOf(worktree: string, pointer: string): Layout {
  const own = resolve(worktree, pointer.replace(/^gitdir: /, '').trim())
  const folder = privateFolderOf(worktree)
  return {
    worktree,
    own,
    common: resolve(own, readOrEmpty(join(own, 'commondir')).trim()),
    repo: join(folder, 'git'),
    refsFile: join(folder, 'refs'),
    nestedFile: join(folder, 'nested.json'),
  }
}

/** What a worktree has for itself, besides HEAD: its index, its reflog, and an operation that is half done. */
const worktreeState =
  `index logs/HEAD ORIG_HEAD MERGE_HEAD MERGE_MSG MERGE_MODE CHERRY_PICK_HEAD REVERT_HEAD REBASE_HEAD
  rebase-merge rebase-apply sequencer`.split(/\s+/)

/** Git tells by the index's time which of its entries to doubt. */
export async function copyState(from: string, to: string): Promise<void> {
  const copy = async (name: string): Promise<void> => {
    await remove(join(to, name))
    if (existsSync(join(from, name)))
      await cp(join(from, name), join(to, name), { recursive: true, preserveTimestamps: true })
  }
  await Promise.all(worktreeState.map(copy))
}
