import { closeSync, fdatasyncSync, fsyncSync, mkdirSync, openSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { Failure, hasCode } from '../../failure.js'
import type { Progress } from '../progress.js'

export const privateFile = 0o600
export const privateFolder = 0o700

/** Opens a ledger to append to. Its name is synced every time: whoever made the file may have died before that. */
export function openToAppend(path: string): number {
  const folder = dirname(resolve(path))
  const firstMade = mkdirSync(folder, { recursive: true, mode: privateFolder })
  // safeguard: the sync of a new folder
  for (let made = folder; firstMade && made.startsWith(firstMade); made = dirname(made)) syncFolder(dirname(made))
  const fd = openSync(path, 'a+', privateFile)
  try {
    // safeguard: the sync of a ledger's name
    syncFolder(folder)
  } catch (error) {
    closeSync(fd)
    throw error
  }
  return fd
}

export function syncFolder(folder: string): void {
  withFile(folder, 'r', fsyncSync)
}

export function withFile<Result>(path: string, flags: string, use: (fd: number) => Result): Result {
  const fd = openSync(path, flags)
  try {
    return use(fd)
  } finally {
    closeSync(fd)
  }
}

/** Turns an error of the operating system into one that names the ledger. Any other is returned as it is. */
export function explain(error: unknown, verb: 'read' | 'write', path: string): unknown {
  if (hasCode(error, 'ENOSPC', 'EDQUOT', 'EFBIG')) {
    return new Failure(
      'disk-full',
      `${path}: no room for the ledger (${error.message}). Free some space and try again.`,
    )
  }
  if (!(error instanceof Error && 'syscall' in error)) return error
  return new Failure(`ledger-${verb}-failed`, `${path}: cannot ${verb} the ledger (${error.message}).`)
}

/** After a failed sync the kernel may drop the pages and call the next a success, so the failure stands for good. */
export function syncLedger(fd: number, progress: Progress): void {
  if (progress.failedSync) throw progress.failedSync
  try {
    fdatasyncSync(fd)
  } catch (error) {
    // safeguard: the memory of a failed sync
    progress.failedSync = error
    throw error
  }
}
