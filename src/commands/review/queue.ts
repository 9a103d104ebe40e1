import type { Shift } from '../../projections/shift/state.js'
import { type QueueItem, queueOf } from '../../rules/review/queue.js'
import type { ShiftContext } from '../shift/context.js'

/** What a person has yet to decide in these shifts, or in the `named` one of them. It changes nothing. */
export async function reviewQueue(contexts: ShiftContext[], named?: string): Promise<QueueItem[]> {
  for (const { journal } of contexts) await journal.state()
  const shifts: Shift[] = contexts.map(({ journal }) => journal.lastKnown())
  return queueOf(shifts, named)
}
