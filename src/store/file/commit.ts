import { fstatSync, writeFileSync } from 'node:fs'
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
  progress: Progress
  ids: IdIndex
  options: LogOptions
}

/** Appends, or the way to decide them once the lock is held. */
export type Group = Append[] | ((file: OpenFile) => Append[])

export function measure({ path, fd }: Target): OpenFile {
  const { size, nlink } = fstatSync(fd)
  if (nlink === 0) throw new Failure('ledger-removed', `${path}: the ledger was removed or replaced while it was open.`)
  return { path, fd, size }
}

/** Checks what other processes added. */
export function catchUp({ progress }: Target, file: OpenFile): void {
  for (const batch of scan(file, progress.checked)) advance(progress, batch)
  if (progress.foreign) throw tooNew(file.path, progress.foreign)
}

/** Under the lock, with the file as it was measured there: chains a group of appends and writes them at once. */
export function commit(target: Target, file: OpenFile, group: Group): Answer[] {
  const { progress, ids, options } = target
  catchUp(target, file)
  const found = progress.checked
  const mending = file.size > found.offset ? planRepair(file, found, options) : undefined
  const { answers, text, cursor } = placeAll(
    { name: file.path, cursor: mending?.record.cursor ?? found, head: found.seq, find: (id) => ids.find(file, id) },
    typeof group === 'function' ? group(file) : group,
  )
  if (text === '') return answers
  if (mending) repair(file, mending)
  // A write that fails halfway is not taken back, as a reader may have seen its whole lines.
  writeFileSync(file.fd, text)
  progress.checked = cursor
  return answers
}
