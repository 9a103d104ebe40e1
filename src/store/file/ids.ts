import type { LedgerEvent } from '../../events/vocabulary.js'
import { origin } from '../decode.js'
import type { Batch, Cursor } from '../log.js'
import { type OpenFile, scan, scanInTurns } from './scan.js'

export interface IdIndex {
  /** Reads the lines that the index lacks, so that `find` has few to read under the lock. */
  catchUp(file: OpenFile): Promise<void>
  find(file: OpenFile, id: string): LedgerEvent | undefined
}

/** Finds events by id. It stays empty until a caller gives one, and then reads each line once. */
export function indexIds(): IdIndex {
  const batchStarts = new Map<string, Cursor>()
  let indexed = origin

  function take({ events, cursor }: Batch): void {
    for (const event of events) {
      const id = event.id.toUpperCase()
      if (!batchStarts.has(id)) batchStarts.set(id, indexed)
    }
    indexed = cursor
  }

  async function catchUp(file: OpenFile): Promise<void> {
    for await (const batch of scanInTurns(file, indexed)) take(batch)
  }

  function find(file: OpenFile, id: string): LedgerEvent | undefined {
    for (const batch of scan(file, indexed)) take(batch)
    const start = batchStarts.get(id)
    for (const { events } of start ? scan(file, start) : []) {
      const event = events.find((event) => event.id.toUpperCase() === id)
      if (event) return event as LedgerEvent
    }
    return undefined
  }

  return { catchUp, find }
}
