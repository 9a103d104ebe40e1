import type { AgendaItem } from '../../projections/digest/agenda.js'
import type { Shift } from '../../projections/shift/state.js'
import type { Status } from '../../projections/shift/status.js'
import { hrefOf } from '../address.js'
import type { History } from '../data/history.js'

/** What every view of a shift is drawn from. */
export interface ShiftView {
  /** As the service names it. */
  slot: string
  history: History
  /** As it stood at the scrubber. */
  shift: Shift
  status: Status
  agenda: AgendaItem[]
  /** Whether the scrubber is back from the end. */
  isPast: boolean
  isOffline: boolean
  /** Where the ledger ends, or the present while the shift is running. */
  now: number
  /** Moves the scrubber to an event. At the last, it follows new ones. */
  seek(seq: number): void
}

/** A replay keeps its moment from one view of the shift to the next. */
export function viewHref({ slot, shift, isPast }: ShiftView, ...view: string[]): string {
  return hrefOf('shifts', slot, ...view) + (isPast ? `?at=${shift.head.seq}` : '')
}

export function taskHref(shiftView: ShiftView, task: string): string {
  return viewHref(shiftView, 'tasks', task)
}

/** The time at the scrubber. */
export function momentOf({ isPast, shift, now }: ShiftView): number {
  return isPast ? Date.parse(shift.at) : now
}

/** How many things need the person. */
export function pendingIn({ agenda }: ShiftView): number {
  return agenda.filter((item) => item.next !== 'done').length
}
