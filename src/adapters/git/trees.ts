import { randomUUID } from 'node:crypto'
import { split } from './history.js'
import { git } from './run.js'

const blobBytes = 1 << 20
/** For all the blobs of one reader together. */
const totalBytes = 32 << 20

export interface Entry {
  mode: string
  id: string
  /** Infinite for a submodule, which has no blob. */
  size: number
}

/** A commit's files, by path. */
export type Entries = Map<string, Entry>

export async function entriesOf(cwd: string, commit: string): Promise<Entries> {
  const rows = split(await git(cwd, ['ls-tree', '-r', '-z', '--long', '--full-tree', commit]), '\0')
  return new Map(
    rows.map((row) => {
      const tab = row.indexOf('\t')
      const [mode = '', type, id = '', size] = row.slice(0, tab).split(/ +/)
      return [row.slice(tab + 1), { mode, id, size: type === 'blob' ? Number(size) : Number.POSITIVE_INFINITY }]
    }),
  )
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
      if (entry && !texts.has(entry.id) && entry.size <= Math.min(blobBytes, left)) {
        left -= entry.size
        texts.set(entry.id, undefined)
        wanted.push(entry.id)
      }
      return entry && texts.get(entry.id)
    },
    async fetch() {
      const ids = wanted.splice(0)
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
