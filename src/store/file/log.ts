import { setImmediate as nextTurn } from 'node:timers/promises'
import { entriesOf } from '../encode.js'
import type { Log, LogOptions } from '../log.js'
import type { Answer } from '../place.js'
import { advance, noProgress } from '../progress.js'
import { openQueue } from '../queue.js'
import { readingOf } from '../reading.js'
import type { Group } from './commit.js'
import { explain } from './disk.js'
import { openReader } from './reader.js'
import { scan } from './scan.js'
import { watchGrowth } from './watch.js'
import type { Writer } from './writer.js'

/**
 * Waits for a turn of the event loop, so that the process's other callers can add their appends and its timers run.
 * A turn is a tenth of an append's work, so a caller who appends in a loop waits for one only each millisecond.
 */
export function takingTurns(): () => Promise<void> | undefined {
  let turnedAt = 0
  async function turn(): Promise<void> {
    await nextTurn()
    turnedAt = Date.now()
  }
  return () => (Date.now() === turnedAt ? undefined : turn())
}

export function openFileLog(path: string, options: LogOptions): Log {
  const progress = noProgress()
  const reader = openReader(path, progress)
  const watches = new Set<() => void>()
  const queue = openQueue(path, write, takingTurns())
  let writer: Writer | undefined
  let closing: Promise<void> | undefined

  /** Only a process that writes loads the native lock. */
  async function startWriter(): Promise<Writer> {
    await options.beforeWriting?.().catch(() => undefined)
    const { openWriter } = await import('./writer.js')
    return openWriter(path, progress, options)
  }

  async function write(group: Group): Promise<Answer[]> {
    try {
      writer ??= await startWriter()
      return await writer.write(group)
    } catch (error) {
      throw explain(error, 'write', path)
    }
  }

  return {
    ...reader,
    ...readingOf(reader),
    now: options.now,

    append: async (events, { expect, at = options.now() } = {}) =>
      queue.submit({ entries: entriesOf(events, at, options), expect }),

    appendAlone: (from, decide) =>
      queue.submit(() =>
        write((file) => {
          const { events, at } = decide(scan(file, from))
          return [{ entries: entriesOf(events, at, options) }]
        }),
      ),

    extend: async (after, batch) => (await import('./extend.js')).extendFile(path, after, batch),

    async head() {
      for await (const batch of reader.batches(progress.checked)) advance(progress, batch)
      const { seq, hash } = progress.checked
      await reader.sync()
      return { seq, hash }
    },

    watch(onAppend) {
      const stop = watchGrowth(path, onAppend)
      watches.add(stop)
      return () => {
        watches.delete(stop)
        stop()
      }
    },

    close() {
      for (const stop of watches) stop()
      closing ??= queue.close().then(() => writer?.close())
      return closing
    },
  }
}
