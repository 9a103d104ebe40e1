import { setImmediate as nextTurn } from 'node:timers/promises'

const turnEveryMs = 1

/**
 * Waits for a turn of the event loop, so that the process's other callers can add their appends and its timers run.
 * A turn is a tenth of an append's work, so a caller who appends in a loop waits for one only each millisecond.
 */
export function takingTurns(): () => Promise<void> | undefined {
  let turnedAt = Number.NEGATIVE_INFINITY
  async function turn(): Promise<void> {
    await nextTurn()
    turnedAt = performance.now()
  }
  return () => (performance.now() - turnedAt < turnEveryMs ? undefined : turn())
}
