import { isKnown, type StoredEvent } from '../../events/vocabulary.js'
import { shiftProjection } from '../../projections/shift/fold.js'
import type { Shift } from '../../projections/shift/state.js'
import { type Timeline, timelineProjection } from '../../projections/shift/timeline.js'

/** The most events that one move of the scrubber has to fold. */
const stride = 2000

/** A shift's ledger as far as it has been read, with what is folded from it. It grows in place. */
export interface History {
  /** Event `seq` is at `seq - 1`. */
  events: StoredEvent[]
  latest: Shift
  timeline: Timeline
  /** The state after each multiple of `stride` events, from none. */
  checkpoints: Shift[]
}

export function newHistory(): History {
  return {
    events: [],
    latest: shiftProjection.initial(),
    timeline: timelineProjection.initial(),
    checkpoints: [shiftProjection.initial()],
  }
}

function evolve(shift: Shift, event: StoredEvent): void {
  if (isKnown(event)) shiftProjection.evolve(shift, event)
  else shift.head = { seq: event.seq, hash: event.hash }
}

export function extend(history: History, event: StoredEvent): void {
  history.events.push(event)
  evolve(history.latest, event)
  if (isKnown(event)) timelineProjection.evolve(history.timeline, event)
  if (event.seq % stride === 0) history.checkpoints.push(structuredClone(history.latest))
}

/** The shift as it stood after event `seq`. */
export function stateAfter({ events, checkpoints, latest }: History, seq: number): Shift {
  const checkpoint = checkpoints[Math.floor(seq / stride)]
  if (!checkpoint || seq >= events.length) return latest
  const shift = structuredClone(checkpoint)
  for (const event of events.slice(shift.head.seq, seq)) evolve(shift, event)
  return shift
}
