import { fdatasyncSync } from 'node:fs'
import type { Progress } from '../progress.js'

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
