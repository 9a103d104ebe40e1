import type { StoredEvent } from '../events/vocabulary.js'
import { newline, origin } from './decode.js'
import { requireSeq } from './failures.js'
import type { Log } from './log.js'

/** The parts of a log that any store derives from its batches. */
export function readingOf(log: Pick<Log, 'name' | 'batches' | 'sync'>): Pick<Log, 'read' | 'text'> {
  // Where the last read got to, so that following or paging a long ledger does not start over each time.
  let bookmark = origin

  async function* listsAfter(after = 0): AsyncGenerator<StoredEvent[]> {
    requireSeq('after', after)
    for await (const { events, cursor } of log.batches(bookmark.seq <= after ? bookmark : origin)) {
      if (cursor.seq > after) await log.sync()
      yield events.filter(({ seq }) => seq > after)
      bookmark = cursor
    }
  }

  return {
    read: (options) => flatten(listsAfter(options?.after)),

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

/** The items of each list in turn. Yielding them one by one from an async generator makes a replay a tenth slower. */
function flatten<Item>(lists: AsyncGenerator<Item[]>): AsyncIterableIterator<Item> {
  const ready: Item[] = []
  return {
    async next() {
      while (ready.length === 0) {
        const list = await lists.next()
        if (list.done) break
        ready.push(...list.value)
      }
      const value = ready.shift()
      return value === undefined ? { done: true, value } : { done: false, value }
    },
    async return() {
      ready.length = 0
      await lists.return(undefined)
      return { done: true, value: undefined }
    },
    [Symbol.asyncIterator]() {
      return this
    },
  }
}

function firstLines(bytes: Uint8Array, count: number): Uint8Array {
  let end = 0
  for (let line = 0; line < count; line++) end = bytes.indexOf(newline, end) + 1
  return bytes.subarray(0, end)
}
