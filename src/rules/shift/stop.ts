import type { NewEvent } from '../../events/vocabulary.js'
import type { Shift } from '../../projections/shift/state.js'

interface StopFact {
  host: string
  file: 'home-file' | 'shift-file' | undefined
  /** The ledger's head before the look. */
  seq: number
}

/** A stop ends with its shift: nothing could lift it later, and the hand-over may be unfinished. */
export function isStopped({ stop, closed }: Shift): boolean {
  return stop !== null && !closed
}

/** A STOP file stops the shift. Its removal lifts only the stop that it made: one by command waits for `resume`. */
export function decideStop(shift: Shift, { host, file, seq }: StopFact): NewEvent[] {
  const { stop } = shift
  const outdated = Math.max(stop?.seq ?? 0, shift.resumedSeq) > seq
  if (shift.closed || outdated) return []
  if (file && !stop) return [{ type: 'shift.stopped', data: { host, by: file, kill: false } }]
  if (!file && stop?.host === host && stop.by !== 'command') return [{ type: 'shift.resumed', data: {} }]
  return []
}
