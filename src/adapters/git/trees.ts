import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { submoduleMode } from '../../rules/evidence/tree.js'
import { inTemporaryFolder } from '../files.js'
import { split } from './history.js'
import { query } from './query.js'
import { git } from './run.js'
import { write } from './write.js'

const blobBytes = 1 << 20
/** For all the blobs of one reader together. */
const totalBytes = 32 << 20

export interface Entry {
  mode: string
  id: string
}

/** A commit's files, by path. */
export type Entries = Map<string, Entry>

/** All of them, or those under some paths. A repo with no commit has none. */
export async function entriesOf(
  cwd: string,
  commit: string | undefined,
  paths: readonly string[] = [],
): Promise<Entries> {
  if (!commit) return new Map()
  const listing = await query(
    cwd,
    ['--literal-pathspecs', 'ls-tree', '-r', '-z', '--full-tree', commit, '--', ...paths],
    [commit],
  )
  const entries: Entries = new Map()
  for (const [, mode = '', id = '', path = ''] of listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)/g))
    entries.set(path, { mode, id })
  return entries
}

/** The files that differ between two commits, as each has them. Unlike a listing, its cost is that of the change. */
export async function differingEntries(cwd: string, from: string, to: string): Promise<[Entries, Entries]> {
  const listing = await query(
    cwd,
    ['diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none', from, to],
    [from, to],
  )
  const [before, after]: [Entries, Entries] = [new Map(), new Map()]
  const rows = listing.matchAll(/:(\d+) (\d+) (\w+) (\w+) (\w)\0([^\0]+)/g)
  for (const [, oldMode = '', mode = '', oldId = '', id = '', status, path = ''] of rows) {
    if (status !== 'A') before.set(path, { mode: oldMode, id: oldId })
    if (status !== 'D') after.set(path, { mode, id })
  }
  return [before, after]
}

/** A tree with some files set or, given no entry, removed. It is built in an index of its own. */
export function amendTree(
  cwd: string,
  tree: string | undefined,
  files: [path: string, entry: Entry | undefined][],
): Promise<string> {
  return inTemporaryFolder(async (folder) => {
    const env = { GIT_INDEX_FILE: join(folder, 'index') }
    const plain = ['core.splitIndex', 'core.sparseCheckout', 'core.fsmonitor'].flatMap((key) => ['-c', `${key}=false`])
    const noBlob = tree?.replace(/./g, '0')
    if (tree) await write(cwd, [...plain, 'read-tree', tree], { env })
    const input = files.map(([path, entry]) => `${entry?.mode ?? 0} ${entry?.id ?? noBlob}\t${path}\0`).join('')
    await write(cwd, [...plain, 'update-index', '-z', '--index-info'], { env, input })
    return write(cwd, [...plain, 'write-tree'], { env })
  })
}

/** NaN for an object that is missing. */
export async function sizesOf(cwd: string, ids: string[]): Promise<number[]> {
  const input = ids.map((id) => `${id}\n`).join('')
  return split(await git(cwd, ['cat-file', '--batch-check=%(objectsize)'], { input })).map(Number)
}

/** Texts by blob id, read in batches and within a budget. */
export interface Blobs {
  /** Undefined until `fetch` has run, and for ever if the blob is too large. */
  text(entry: Entry | undefined): string | undefined
  /** Reads all that `text` was asked for and lacked. False when that was nothing. */
  fetch(): Promise<boolean>
}

export function blobsIn(cwd: string): Blobs {
  const texts = new Map<string, string | undefined>()
  const wanted: string[] = []
  let left = totalBytes
  return {
    text(entry) {
      if (entry && entry.mode !== submoduleMode && !texts.has(entry.id)) {
        texts.set(entry.id, undefined)
        wanted.push(entry.id)
      }
      return entry && texts.get(entry.id)
    },
    async fetch() {
      const asked = wanted.splice(0)
      const sizes = asked.length > 0 ? await sizesOf(cwd, asked) : []
      const ids = asked.filter((_id, index) => {
        const size = sizes[index] ?? Number.NaN
        const fits = size <= Math.min(blobBytes, left)
        if (fits) left -= size
        return fits
      })
      if (ids.length === 0) return false
      // Sizes in bytes cannot split decoded output, so each blob is headed by a word that none can hold.
      const header = randomUUID()
      const output = await git(cwd, ['cat-file', `--batch=${header}`], { input: `${ids.join('\n')}\n` })
      const found = `\n${output}`.split(`\n${header}\n`).slice(1)
      for (const [index, id] of ids.entries()) texts.set(id, found[index])
      return true
    },
  }
}
