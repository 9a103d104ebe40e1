import { setTimeout as delay } from 'node:timers/promises'
import type { Clock } from './ports/services.js'

/** Node fires a longer timer at once. */
const longestTimer = 2 ** 31 - 1

export const systemClock: Clock = {
  now: () => Date.now(),
  async sleep(ms, signal) {
    let left = Math.max(ms, 0)
    do {
      await delay(Math.min(left, longestTimer), undefined, { signal }).catch(() => undefined)
      left -= longestTimer
    } while (left > 0 && !signal?.aborted)
  },
}
