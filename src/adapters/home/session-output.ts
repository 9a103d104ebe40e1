import { limits } from '../../limits.js'
import type { OutboxLine } from '../ports/home.js'
import { cutMiddle } from './bounded-output.js'
import { lineCursor } from './lines.js'
import { readRange, withRegularFile } from './regular-file.js'

export async function readOutbox(path: string, offset: number, final: boolean): Promise<OutboxLine[]> {
  const lines: OutboxLine[] = []
  await withRegularFile(path, async (file, size) => {
    for await (const line of lineCursor(offset, limits.outboxLineBytes).advance(file, size, final)) {
      if (lines.push(line) === limits.outboxLinesAtOnce) break
    }
  })
  return lines
}

/** How many lines an outbox has. It stops at the first that is past the limit. */
export async function countOutbox(path: string): Promise<number> {
  let count = 0
  await withRegularFile(path, async (file, size) => {
    for await (const _line of lineCursor(0, limits.outboxLineBytes).advance(file, size, true)) {
      if (++count > limits.outboxLines) break
    }
  })
  return count
}

export interface Follower {
  readOn(final: boolean): Promise<void>
  /** Reads on, removes the file's middle, and keeps its place. */
  shorten(): Promise<void>
}

export function openFollower(path: string, onLine: (line: string) => void): Follower {
  let cursor = lineCursor(0, limits.outputLineBytes)
  let last: Promise<void> = Promise.resolve()
  /** Calls that overlap take turns, since they share the cursor. */
  const inTurn = (work: () => Promise<void>): Promise<void> => {
    last = last.then(work, work)
    return last
  }
  const catchUp = (final: boolean): Promise<void> =>
    withRegularFile(path, async (file, size) => {
      // On Linux, a script's `> /dev/stdout` empties the file.
      if (size < cursor.position()) cursor = lineCursor(0, limits.outputLineBytes)
      for await (const line of cursor.advance(file, size, final)) if (!line.tooLong) onLine(line.text)
    })
  return {
    readOn: (final) => inTurn(() => catchUp(final)),
    shorten: () =>
      inTurn(async () => {
        await catchUp(false)
        cursor = lineCursor(await cutMiddle(path, cursor.position()), limits.outputLineBytes)
      }),
  }
}

export function followLines(path: string, onLine: (line: string) => void): Follower['readOn'] {
  return openFollower(path, onLine).readOn
}

export function lastChars(path: string, chars: number): Promise<string | undefined> {
  return withRegularFile(path, async (file, size) => {
    const bytes = await readRange(file, Math.max(0, size - 4 * chars), size)
    return bytes.toString().trimEnd().slice(-chars)
  })
}

/** The end of standard output, then of standard error. Neither crowds the other out of its half. */
export async function tailOfBoth(stdout: string, stderr: string, chars: number): Promise<string | undefined> {
  const [out, err] = await Promise.all([lastChars(stdout, chars), lastChars(stderr, chars)])
  if (!out || !err) return out || (err ?? out)
  const errShare = Math.max(Math.ceil(chars / 2), chars - out.length - 1)
  return `${out}\n${err.slice(-errShare)}`.slice(-chars)
}
