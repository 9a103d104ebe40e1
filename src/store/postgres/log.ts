import { entriesOf } from '../encode.js'
import type { Log, LogOptions } from '../log.js'
import { noProgress, vouch } from '../progress.js'
import { openQueue } from '../queue.js'
import { readingOf } from '../reading.js'
import { addressOf, parseAddress } from './address.js'
import { commit, commitAlone } from './commit.js'
import { openDatabase } from './database.js'
import { listen } from './listen.js'
import { holds, insertLines, readPage, type Stream, scan } from './stream.js'

/** Its events are stamped by the database's clock, unless `now` is given. */
export function openPostgresLog(location: string, options: Pick<LogOptions, 'newId'> & Partial<LogOptions>): Log {
  const address = parseAddress(location)
  const name = addressOf(address.database, address.stream)
  const database = openDatabase(address)
  const progress = noProgress()
  const stream: Stream = { name, key: address.stream, database, progress }
  const now = options.now ?? database.clock.now
  const queue = openQueue(name, (appends) => commit(stream, appends))
  const watchers = new Set<() => void>()
  let stopListening: (() => void) | undefined
  let closing: Promise<void> | undefined

  const reader: Pick<Log, 'name' | 'batches' | 'sync'> = {
    name,
    batches: (from) => scan(stream, from, (after) => database.use((query) => readPage(query, stream, after))),
    // A line can be read only once it is committed.
    sync: async () => undefined,
  }

  return {
    ...reader,
    ...readingOf(reader),
    now,

    append: async (events, { expect, at = now() } = {}) =>
      queue.submit({ entries: entriesOf(events, at, options), expect }),

    appendAlone: (from, decide) =>
      queue.submit(() =>
        commitAlone(stream, from, (missed) => {
          const { events, at } = decide(missed)
          return { entries: entriesOf(events, at, options) }
        }),
      ),

    async head() {
      for await (const _ of reader.batches(progress.checked));
      const { seq, hash } = progress.checked
      return { seq, hash }
    },

    async resume(cursor) {
      if (!(await database.use((query) => holds(query, stream, cursor)))) return false
      vouch(progress, cursor)
      return true
    },

    extend: (after, { events, bytes }) =>
      database.use(async (query) => {
        await database.makeTables(query)
        const ids = events.map(({ id }) => id)
        return insertLines(query, stream, after, ids, Buffer.from(bytes).toString())
      }),

    // The connection outlasts its watchers, which come and go with every wait.
    watch(onAppend) {
      const watcher = (): void => onAppend()
      watchers.add(watcher)
      stopListening ??= listen(address, () => {
        for (const each of [...watchers]) each()
      })
      return () => void watchers.delete(watcher)
    },

    close() {
      stopListening?.()
      closing ??= queue.close().then(database.release)
      return closing
    },
  }
}
