import { closeSync, fstatSync } from 'node:fs'
import type { LogOptions } from '../log.js'
import { type Answer, hasCallersId } from '../place.js'
import { advance, type Progress } from '../progress.js'
import { commit, type Group, measure, type Target } from './commit.js'
import { openToAppend, syncLedger } from './disk.js'
import { indexIds } from './ids.js'
import { withLock } from './lock.js'
import { scanInTurns } from './scan.js'

export interface Writer {
  /** One lock, one write and one sync for the whole group. */
  write(group: Group): Promise<Answer[]>
  close(): void
}

/** A writer that is further behind catches up before it holds the others off. */
const lockedReadBytes = 64 * 1024

export function openWriter(path: string, progress: Progress, options: LogOptions): Writer {
  const fd = openToAppend(path)
  const target: Target = { path, fd, inode: fstatSync(fd).ino, progress, ids: indexIds(), options }

  function commitUnlessFarBehind(group: Group): Answer[] | undefined {
    const file = measure(target)
    return file.size - progress.checked.offset > lockedReadBytes ? undefined : commit(target, file, group)
  }

  async function catchUpAndCommit(group: Group): Promise<Answer[]> {
    for await (const batch of scanInTurns(measure(target), progress.checked)) advance(progress, batch)
    return withLock(target, () => commit(target, measure(target), group))
  }

  return {
    async write(group) {
      if (progress.failedSync) throw progress.failedSync
      if (Array.isArray(group) && group.some(hasCallersId)) await target.ids.catchUp(measure(target))
      const answers = (await withLock(target, () => commitUnlessFarBehind(group))) ?? (await catchUpAndCommit(group))
      if (progress.durable < progress.checked.offset && answers.some((answer) => 'events' in answer)) {
        // safeguard: the sync of an append
        syncLedger(fd, progress)
        progress.durable = progress.checked.offset
      }
      return answers
    },
    close: () => closeSync(fd),
  }
}
