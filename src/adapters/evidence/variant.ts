import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Entry } from '../git/trees.js'
import { scratchCommit, write } from '../git/write.js'

/** A path with what is to be there, or with nothing, to remove it. */
export type Replacement = [path: string, entry: Pick<Entry, 'mode' | 'id'> | undefined]

/** A commit, on no branch, that differs from another in these files. A run that asks git then sees a clean checkout. */
export async function commitVariant(cwd: string, commit: string, replacements: Replacement[]): Promise<string> {
  if (replacements.length === 0) return commit
  const folder = await mkdtemp(join(tmpdir(), 'shiftledger-variant-'))
  const env = { GIT_INDEX_FILE: join(folder, 'index') }
  const absent = { mode: '0', id: '0'.repeat(commit.length) }
  const input = replacements.map(([path, { mode, id } = absent]) => `${mode} ${id}\t${path}\0`).join('')
  try {
    await write(cwd, ['read-tree', commit], { env })
    await write(cwd, ['update-index', '-z', '--index-info'], { env, input })
    return await scratchCommit(cwd, await write(cwd, ['write-tree'], { env }), [commit], 'A variant, for a control')
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}
