import type { Head, Revocation } from '../../events/values.js'
import { type Caps, type Counters, capsOf, countersOf } from './counters.js'
import { standingsOf, type TaskStanding } from './standing.js'
import type { Shift } from './state.js'

export interface Status {
  slot: string
  state: 'open' | 'stopped' | 'closed'
  head: Head
  dispatched: string
  reviewAt: string
  tasks: TaskStanding[]
  counters: Counters
  caps: Caps
  revoked: Revocation[]
}

export function statusOf(shift: Shift): Status {
  return {
    slot: shift.slot,
    state: shift.closed ? 'closed' : shift.stop ? 'stopped' : 'open',
    head: shift.head,
    dispatched: shift.brief.dispatched,
    reviewAt: shift.brief.reviewAt,
    tasks: standingsOf(shift),
    counters: countersOf(shift),
    caps: capsOf(shift),
    revoked: shift.revoked,
  }
}
