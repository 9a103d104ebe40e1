import { wakefulness } from '../adapters/keep-awake.js'
import type { Ports } from '../commands/ports.js'
import type { ShiftRef } from '../commands/shift/context.js'
import { type RunOptions, run } from '../commands/shift/run.js'
import { isAtRest } from '../commands/shift/stop-files.js'
import { messageOf } from '../failure.js'
import { minute, second } from '../limits.js'
import { scheduleOf } from './schedule.js'
import type { MindSubject } from './sources.js'

export interface Driver {
  /** By slot, why a brief that is due has not opened. */
  held: Map<string, string>
  /**
   * Runs a person's act between two ticks. A tick takes an intent of its own process for one that was abandoned, so
   * the two must never overlap.
   */
  between<Result>(act: () => Promise<Result>): Promise<Result>
  /** Runs the Mind's open shift, and each brief as it comes due. Once the signal aborts, it ends what is in hand. */
  drive(): Promise<void>
}

const pollEvery = 2 * second
/** No slot has a space in its name. */
const theMind = 'The Mind'

export function openDriver(ports: Ports, subject: MindSubject, { signal, onProgress }: RunOptions): Driver {
  const held = new Map<string, string>()
  const acts: (() => Promise<void>)[] = []
  const stayAwake = wakefulness(ports.warn)
  let pause = new AbortController()

  function hold(slot: string, reason: string): void {
    if (held.get(slot) !== reason) ports.warn(`${slot} is held: ${reason}`)
    held.set(slot, reason)
  }

  /** Returns whether the shift closed. */
  async function runShift(ref: ShiftRef): Promise<boolean> {
    const { end, last } = await run(ports, ref, {
      signal: pause.signal,
      onProgress(tick, context) {
        if (context) stayAwake(context.claim.open)
        // The brief was put off meanwhile, and another may now come first.
        if (tick.refusal?.code === 'not-yet') pause.abort()
        return onProgress?.(tick, context)
      },
    })
    if (end === 'refused' || end === 'stopped') hold(ref.slot, last.reason)
    else held.delete(ref.slot)
    return end === 'closed'
  }

  /** Returns how long to wait before the next round. */
  async function round(): Promise<number> {
    const { open, upcoming, unsound } = await scheduleOf(ports, subject)
    stayAwake(open !== undefined)
    for (const { slot, reason } of unsound) hold(slot, reason)
    const waits = upcoming.map(({ grant }) => Date.parse(grant.dispatched) - ports.clock.now())
    const due = upcoming.filter((_ref, index) => (waits[index] ?? 0) <= 0)
    let trouble = false
    for (const ref of [...(open && !(await isAtRest(open)) ? [open.claim] : []), ...due]) {
      if (pause.signal.aborted) break
      const closed = await runShift(ref).catch((error) => {
        hold(ref.slot, messageOf(error))
        trouble = true
      })
      if (closed) return 0
    }
    held.delete(theMind)
    // Each tick that fails leaves lines in the ledger.
    return trouble ? minute : Math.min(pollEvery, ...waits.filter((wait) => wait > 0))
  }

  async function drive(): Promise<void> {
    while (!signal.aborted) {
      pause = new AbortController()
      const wait = await round().catch((error) => {
        hold(theMind, messageOf(error))
        return pollEvery
      })
      await ports.clock.sleep(wait, pause.signal)
      for (let act = acts.shift(); act; act = acts.shift()) await act()
    }
    stayAwake(false)
  }

  signal.addEventListener('abort', () => pause.abort())
  return {
    held,
    between: (act) =>
      new Promise((resolve, reject) => {
        signal.throwIfAborted()
        acts.push(() => act().then(resolve, reject))
        pause.abort()
      }),
    drive,
  }
}
