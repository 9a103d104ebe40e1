import { hash } from 'node:crypto'
import { ftruncateSync, writeFileSync, writeSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { type Encoded, type Entry, encodeLine, entriesOf } from '../encode.js'
import type { Cursor, LogOptions, Submission } from '../log.js'
import type { Progress } from '../progress.js'
import { privateFile, syncFolder, syncLedger, withFile } from './disk.js'
import { type OpenFile, readBytes } from './scan.js'

interface Repair {
  fragment: Buffer
  savedAs: string
  /** The `ledger.repaired` line that takes the fragment's place. */
  record: Encoded
}

/** The side file is named by its content, so a repair that is made twice never overwrites other bytes. */
export function planRepair({ path, fd, size }: OpenFile, after: Cursor, options: LogOptions): Repair {
  const fragment = readBytes(fd, after.offset, size)
  const savedAs = `${basename(path)}.torn-${after.seq + 1}-${hash('sha256', fragment).slice(0, 8)}`
  const event: Submission = { type: 'ledger.repaired', actor: 'ledger', data: { bytes: fragment.length, savedAs } }
  const [entry] = entriesOf([event], options.now(), options) as [Entry]
  return { fragment, savedAs, record: encodeLine(after, entry) }
}

/**
 * Cutting first would leave a moment at which a crash hides the repair. So the record is written over the
 * fragment, and gets its newline last: until then the tail is still torn, and the next writer repairs it.
 */
export function repair({ path, fd }: OpenFile, { fragment, savedAs, record }: Repair, progress: Progress): void {
  writeFileSync(join(dirname(path), savedAs), fragment, { mode: privateFile, flush: true })
  // safeguard: the sync of a torn line's side file
  syncFolder(dirname(path))
  const unended = Buffer.from(record.line.slice(0, -1))
  const end = record.cursor.offset - 1
  withFile(path, 'r+', (inPlace) => {
    for (let left = unended.length; left > 0; )
      left -= writeSync(inPlace, unended, unended.length - left, left, end - left)
  })
  ftruncateSync(fd, end)
  // safeguard: the sync of a repair
  syncLedger(fd, progress)
  writeFileSync(fd, '\n')
}
