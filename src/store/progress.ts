import { isKnown, type StoredEvent } from '../events/vocabulary.js'
import { origin } from './decode.js'
import type { Batch, Cursor } from './log.js'

/** How far this process has come in a ledger. Its reader and its writer share it, so no line is checked twice. */
export interface Progress {
  checked: Cursor
  /** The first event that a later version wrote. */
  foreign: StoredEvent | undefined
  /** The offset up to which the file is known to be on disk. */
  durable: number
  /** Why nothing beyond that can ever be known to be. */
  failedSync?: unknown
}

export const noProgress = (): Progress => ({ checked: origin, foreign: undefined, durable: 0 })

/** Takes note of a batch, unless it would leave a gap of unchecked lines. */
export function advance(progress: Progress, { events, cursor }: Batch): void {
  const { seq } = progress.checked
  if (cursor.seq <= seq || cursor.seq - events.length > seq) return
  progress.checked = cursor
  progress.foreign ??= events.find((event) => !isKnown(event))
}

/** Takes the lines up to a cursor as checked: this process wrote them, or a snapshot covers them. */
export function vouch(progress: Progress, cursor: Cursor): void {
  if (cursor.seq > progress.checked.seq) progress.checked = cursor
}
