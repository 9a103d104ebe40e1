import { newline, origin } from './decode.js'
import { requireSeq } from './failures.js'
import type { Log } from './log.js'

/** The parts of a log that any store derives from its batches. */
export function readingOf(log: Pick<Log, 'name' | 'batches' | 'sync'>): Pick<Log, 'read' | 'text'> {
  // Where the last read got to, so that following or paging a long ledger does not start over each time.
  let bookmark = origin
  return {
    async *read({ after = 0 } = {}) {
      requireSeq('after', after)
      for await (const { events, cursor } of log.batches(bookmark.seq <= after ? bookmark : origin)) {
        if (cursor.seq > after) await log.sync()
        for (const event of events) if (event.seq > after) yield event
        bookmark = cursor
      }
    },

    async text(through) {
      const parts: Uint8Array[] = []
      for await (const { events, bytes, cursor } of log.batches(origin)) {
        parts.push(cursor.seq <= through ? bytes : firstLines(bytes, events.length - (cursor.seq - through)))
        if (cursor.seq >= through) break
      }
      await log.sync()
      return Buffer.concat(parts).toString()
    },
  }
}

function firstLines(bytes: Uint8Array, count: number): Uint8Array {
  let end = 0
  for (let line = 0; line < count; line++) end = bytes.indexOf(newline, end) + 1
  return bytes.subarray(0, end)
}
