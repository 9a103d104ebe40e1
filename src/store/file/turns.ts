import { setImmediate as nextTurn } from 'node:timers/promises'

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
