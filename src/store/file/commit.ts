import { statSync, writeFileSync } from 'node:fs'
import { Failure } from '../../failure.js'
import { tooNew } from '../failures.js'
import type { LogOptions } from '../log.js'
import { type Answer, type Append, placeAll } from '../place.js'
import { advance, type Progress } from '../progress.js'
import type { IdIndex } from './ids.js'
import { planRepair, repair } from './repair.js'
import { type OpenFile, scan } from './scan.js'

/** A ledger file that is open for appending. */
export interface Target {
  path: string
  fd: number
  inode: number
  progress: Progress
  ids: IdIndex
  options: LogOptions
}

/** Appends, or the way to decide them once the lock is held. */
export type Group = Append[] | ((file: OpenFile) => Append[])

/** By its path, since a line added to a file that was moved aside would be in nobody's ledger. */
export function measure({ path, fd, inode }: Target): OpenFile {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (stats?.ino === inode) return { path, fd, size: stats.size }
  throw new Failure('ledger-removed', `${path}: the ledger was removed or replaced while it was open.`)
}

/** Under the lock, with the file as it was measured there: checks what others added, then chains and writes a group. */
export function commit(target: Target, file: OpenFile, group: Group): Answer[] {
  const { progress, ids, options } = target
  for (const batch of scan(file, progress.checked)) advance(progress, batch)
  if (progress.foreign) throw tooNew(file.path, progress.foreign)
  const found = progress.checked
  const mending = file.size > found.offset ? planRepair(file, found, options) : undefined
  const { answers, text, cursor } = placeAll(
    { name: file.path, cursor: mending?.record.cursor ?? found, head: found.seq, find: (id) => ids.find(file, id) },
    typeof group === 'function' ? group(file) : group,
  )
  if (text === '') return answers
  if (mending) repair(file, mending, progress)
  // A write that fails halfway is not taken back, as a reader may have seen its whole lines.
  writeFileSync(file.fd, text)
  progress.checked = cursor
  return answers
}
