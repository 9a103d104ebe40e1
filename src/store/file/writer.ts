import { closeSync, fdatasyncSync } from 'node:fs'
import type { LogOptions } from '../log.js'
import { type Answer, hasCallersId } from '../place.js'
import type { Progress } from '../progress.js'
import { catchUp, commit, type Group, measure, type Target } from './commit.js'
import { openToAppend } from './disk.js'
import { indexIds } from './ids.js'
import { withLock } from './lock.js'

export interface Writer {
  /** One lock, one write and one sync for the whole group. */
  write(group: Group): Promise<Answer[]>
  close(): void
}

/** The most that a writer reads while it holds the others off. */
const lockedReadBytes = 64 * 1024

export function openWriter(path: string, progress: Progress, options: LogOptions): Writer {
  const target: Target = { path, fd: openToAppend(path), progress, ids: indexIds(), options }
  // After a failed sync the kernel may drop the pages and report the next sync as a success.
  let failedSync: unknown

  function sync(): void {
    try {
      fdatasyncSync(target.fd)
    } catch (error) {
      failedSync = error
      throw error
    }
    progress.durable = progress.checked.offset
  }

  function commitUnlessFarBehind(group: Group): Answer[] | undefined {
    const file = measure(target)
    return file.size - progress.checked.offset > lockedReadBytes ? undefined : commit(target, file, group)
  }

  function catchUpAndCommit(group: Group): Promise<Answer[]> {
    catchUp(target, measure(target))
    return withLock(target, () => commit(target, measure(target), group))
  }

  return {
    async write(group) {
      if (failedSync) throw failedSync
      if (Array.isArray(group) && group.some(hasCallersId)) target.ids.catchUp(measure(target))
      const answers = (await withLock(target, () => commitUnlessFarBehind(group))) ?? (await catchUpAndCommit(group))
      if (progress.durable < progress.checked.offset && answers.some((answer) => 'events' in answer)) sync()
      return answers
    },
    close: () => closeSync(target.fd),
  }
}
