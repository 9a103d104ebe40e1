import { readSync } from 'node:fs'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { genesis, hashDue } from '../../events/chain.js'
import { limits } from '../../limits.js'
import { decodeLines, newline } from '../decode.js'
import { damaged } from '../failures.js'
import type { Batch, Cursor } from '../log.js'

/** An open ledger file, and its size when it was last looked at. */
export interface OpenFile {
  path: string
  fd: number
  size: number
}

const chunkBytes = 64 * 1024
/** The end of a line: its hash, then `"}` and the newline. */
const hashToEnd = genesis.hash.length + 3

export function readBytes(fd: number, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(end - start)
  return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, start))
}

/** The lines after a cursor. Each read starts at a line, as a fragment seen earlier may since have been cut. */
export function* scan({ path, fd, size }: OpenFile, from: Cursor): Generator<Batch> {
  if (size < from.offset) throw damaged(path, from.seq, 'the line was here before, and the file is now shorter')
  let cursor = from
  while (cursor.offset < size) {
    const { offset } = cursor
    let bytes = readBytes(fd, offset, Math.min(size, offset + chunkBytes))
    if (!bytes.includes(newline)) bytes = readBytes(fd, offset, Math.min(size, offset + limits.ledgerLineBytes + 1))
    for (const batch of decodeLines(path, cursor, bytes)) {
      cursor = batch.cursor
      yield batch
    }
    if (cursor.offset === offset) return yield { events: [], bytes: Buffer.alloc(0), cursor, torn: true }
  }
}

/** The same, for whoever holds no lock: the event loop turns between two batches. */
export async function* scanInTurns(file: OpenFile, from: Cursor): AsyncGenerator<Batch> {
  for (const batch of scan(file, from)) {
    yield batch
    if (batch.cursor.offset < file.size) await nextTurn()
  }
}

/** Whether the line that ends at the cursor has its seq and its hash, and follows from the hash before it. */
export function holds({ fd, size }: OpenFile, { seq, hash, offset }: Cursor): boolean {
  if (offset === 0 || offset > size) return false
  const bytes = readBytes(fd, Math.max(0, offset - limits.ledgerLineBytes - hashToEnd - 1), offset)
  const start = bytes.lastIndexOf(newline, -2) + 1
  const previous = seq === 1 ? genesis.hash : bytes.toString('utf8', start - hashToEnd, start - 3)
  const line = bytes.toString('utf8', start)
  if (!line.endsWith(`${hash}"}\n`)) return false
  return hashDue(previous, line.slice(0, -1)) === hash && JSON.parse(line).seq === seq
}
