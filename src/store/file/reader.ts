import { closeSync, fstatSync, openSync } from 'node:fs'
import { Failure, hasCode } from '../../failure.js'
import { newline } from '../decode.js'
import { damaged } from '../failures.js'
import type { Log } from '../log.js'
import { advance, type Progress, vouch } from '../progress.js'
import { explain, syncLedger, withFile } from './disk.js'
import { holds, type OpenFile, readBytes, scanInTurns } from './scan.js'

/** Reading takes no lock, needs no write access and keeps no file open. */
export function openReader(path: string, progress: Progress): Pick<Log, 'name' | 'batches' | 'sync' | 'resume'> {
  /** Every line that was read ends before this offset. */
  let seen = 0
  return {
    name: path,

    async *batches(from) {
      const file = openToRead(path)
      if (!file && from.seq > 0) throw damaged(path, from.seq, 'the line was here before, and the file is now gone')
      if (!file) return
      try {
        for await (const batch of scanInTurns(file, from)) {
          advance(progress, batch)
          seen = Math.max(seen, batch.cursor.offset)
          yield batch
        }
      } catch (error) {
        throw explain(error, 'read', path)
      } finally {
        closeSync(file.fd)
      }
    },

    async sync() {
      let offset = Math.max(seen, progress.checked.offset)
      if (offset <= progress.durable) return
      try {
        withFile(path, 'r', (fd) => {
          // One sync covers the lines still to be read, too, unless a repair may yet rewrite the last of them.
          const { size } = fstatSync(fd)
          if (size > offset && readBytes(fd, size - 1, size)[0] === newline) offset = size
          // safeguard: the sync of a dead writer's line
          syncLedger(fd, progress)
        })
      } catch (error) {
        // A file system that cannot be written has nothing to sync.
        if (!hasCode(error, 'EROFS', 'EINVAL', 'ENOTSUP')) throw explain(error, 'read', path)
      }
      progress.durable = offset
    },

    async resume(cursor) {
      const file = openToRead(path)
      if (!file) return false
      try {
        if (!holds(file, cursor)) return false
        vouch(progress, cursor)
        return true
      } finally {
        closeSync(file.fd)
      }
    },
  }
}

function openToRead(path: string): OpenFile | undefined {
  let fd: number
  try {
    fd = openSync(path, 'r')
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined
    throw explain(error, 'read', path)
  }
  const stats = fstatSync(fd)
  if (stats.isFile()) return { path, fd, size: stats.size }
  closeSync(fd)
  throw new Failure('ledger-read-failed', `${path}: a ledger is a regular file, and this is not one.`)
}
