// Tells a worker's uncommitted work from what it merely left lying about.
import { lstatSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import type { Debris } from '../../events/merge.js'
import { limits } from '../../limits.js'
import { debrisOf, generatedRoot, type NewFile } from '../../rules/merge/debris.js'
import { split } from './history.js'
import { git } from './run.js'
import { isWorkersCommit, movesOf } from './stray-work.js'
import { type DirtyFile, readRecord, uncommitted, writeRecord } from './worktree-state.js'

export interface Leftovers {
  /** To be committed. */
  work: DirtyFile[]
  /** Not to be, even where it is staged. */
  excluded: DirtyFile[]
  /** The part of that which is the worker's, and so is kept. */
  leftOut: Debris[]
}

/** A commit's files and folders. */
export async function trackedIn(cwd: string, commit: string): Promise<Set<string>> {
  return new Set(split(await git(cwd, ['ls-tree', '-r', '-t', '-z', '--name-only', '--full-tree', commit]), '\0'))
}

/** Git LFS commits a pointer, whatever the size of the file. */
async function newFileAt(worktree: string, path: string): Promise<NewFile> {
  const stats = lstatSync(join(worktree, path), { throwIfNoEntry: false })
  if (stats?.isSymbolicLink()) return { path, bytes: 0, target: readlinkSync(join(worktree, path)) }
  const bytes = stats?.size ?? 0
  const isLfs =
    bytes > limits.newFileBytes && (await git(worktree, ['check-attr', 'filter', '--', path])).endsWith(': lfs')
  return { path, bytes: isLfs ? 0 : bytes }
}

export const notAdded = 'not added by the worker, which made its own commits'

const isNew = ({ status }: DirtyFile): boolean => /[?A]/.test(status) && !/U|AA/.test(status)

/** `hasCommitted` says that the worker chose its own files, so that those it passed over are suspect. */
export async function sortLeftovers(path: string, hasCommitted: boolean): Promise<Leftovers> {
  const { work: dirty, setUpFiles } = await uncommitted(path)
  const passedOver = new Set((await readRecord(path))?.passedOver)
  const tracked = dirty.some(isNew) ? await trackedIn(path, 'HEAD') : new Set<string>()
  const judge = async ({ file, status, ignored, furnished }: DirtyFile): Promise<Debris | undefined> => {
    if (ignored) return { path: file, why: 'ignored by git' }
    const debris = debrisOf(await newFileAt(path, file), tracked)
    if (furnished) return debris ?? { path: file, why: 'changed since copy or setup brought it' }
    const isSuspect = status === '??' && !file.endsWith('/') && (hasCommitted || passedOver.has(file))
    return debris ?? (isSuspect ? { path: file, why: notAdded } : undefined)
  }
  const sorted = { work: [] as DirtyFile[], excluded: setUpFiles }
  const leftOut = new Map<string, Debris>()
  for (const entry of dirty) {
    if (entry.ignored && generatedRoot(entry.file, tracked) !== undefined) continue
    const debris = isNew(entry) || entry.furnished ? await judge(entry) : undefined
    sorted[debris ? 'excluded' : 'work'].push(entry)
    if (debris) leftOut.set(debris.path, debris)
  }
  return { ...sorted, leftOut: [...leftOut.values()].sort((one, other) => (one.path < other.path ? -1 : 1)) }
}

/** What an earlier session passed over stays suspect, even if the next one commits nothing. */
export async function notePassedOver(path: string): Promise<void> {
  const record = await readRecord(path)
  if (!record || !(await movesOf(path)).some(isWorkersCommit)) return
  const untracked = (await uncommitted(path)).work.filter(({ status }) => status === '??')
  await writeRecord(path, { ...record, passedOver: untracked.map(({ file }) => file) })
}
