import { closeSync, fdatasyncSync, fstatSync, ftruncateSync, writeFileSync } from 'node:fs'
import { limits } from '../../limits.js'
import { newline } from '../decode.js'
import type { Batch, Cursor } from '../log.js'
import { explain, openToAppend } from './disk.js'
import { withLock } from './lock.js'
import { readBytes } from './scan.js'

function write(fd: number, { offset }: Cursor, { bytes }: Batch): boolean {
  const { size } = fstatSync(fd)
  if (size < offset || readBytes(fd, offset, Math.min(size, offset + limits.ledgerLineBytes + 1)).includes(newline))
    return false
  // A copy's torn last line is no loss: the whole line is about to be written in its place.
  ftruncateSync(fd, offset)
  writeFileSync(fd, bytes)
  // safeguard: the sync of a shared ledger's copy
  fdatasyncSync(fd)
  return true
}

export async function extendFile(path: string, after: Cursor, batch: Batch): Promise<boolean> {
  let fd: number | undefined
  try {
    const file = { path, fd: openToAppend(path) }
    fd = file.fd
    return await withLock(file, () => write(file.fd, after, batch))
  } catch (error) {
    throw explain(error, 'write', path)
  } finally {
    if (fd !== undefined) closeSync(fd)
  }
}
