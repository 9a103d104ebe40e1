import { constants, lstat, open } from 'node:fs/promises'
import { setTimeout as delay } from 'node:timers/promises'
import { limits } from '../../limits.js'
import type { Suspend } from '../ports/processes.js'
import { readRange } from './regular-file.js'

/** A file that a program appends to, and how to shorten it. */
export interface Output {
  path: string
  shorten(): Promise<unknown>
}

const pollEvery = 50
const gap = Buffer.from('\n[shiftledger: this output was too long, and its middle is left out]\n')
/** So much that no line which can be read is cut while it is being written. */
const endBytes = limits.outputLineBytes

/**
 * Removes a file's middle, in place, since its writer has it open. Returns where the first line now starts that was
 * not whole at byte `readTo`.
 */
export async function cutMiddle(path: string, readTo?: number): Promise<number> {
  const file = await open(path, constants.O_RDWR | constants.O_NOFOLLOW)
  try {
    const from = (readTo ?? (await file.stat()).size) - endBytes
    if (from < limits.outputStartBytes + gap.length) return readTo ?? 0
    const kept = Buffer.concat([gap, await readRange(file, from, from + 2 * endBytes)])
    await file.write(kept, 0, kept.length, limits.outputStartBytes)
    await file.truncate(limits.outputStartBytes + kept.length)
    return limits.outputStartBytes + kept.lastIndexOf('\n', gap.length + endBytes - 1) + 1
  } finally {
    await file.close()
  }
}

/**
 * Shortens each output that passes the limit, until the result is called. The writer is suspended meanwhile, so that
 * it loses no line and cannot outrun this.
 */
export function keepBounded(outputs: Output[], suspend: Suspend): () => Promise<void> {
  const over = new AbortController()

  async function look(): Promise<void> {
    for (const { path, shorten } of outputs) {
      try {
        if ((await lstat(path)).size > limits.outputBytes) await suspend(shorten)
      } catch {
        // The worker may have removed the file. Anything else is met again at the next look.
      }
    }
  }

  async function keepLooking(): Promise<void> {
    do await look()
    while (await delay(pollEvery, true, { signal: over.signal }).catch(() => false))
  }

  const looking = keepLooking()
  return async () => {
    over.abort()
    await looking
    await look()
  }
}
