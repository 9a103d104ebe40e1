import type { Refusal } from '../../events/refusals.js'
import { refusal } from '../../events/refusals.js'
import type { DataOf, NewEvent } from '../../events/vocabulary.js'
import type { Shift } from '../../projections/shift/state.js'
import { refuseUnknown } from './ruling.js'

export function refuseRevert(shift: Shift, id: string): Refusal | undefined {
  if (!shift.tasks.has(id)) return refuseUnknown(shift, id)
  return shift.merges.some(({ task }) => task === id) ? undefined : refusal('not-merged', 'it has not been merged')
}

/** The outcome of our own revert, unless a look has recorded it meanwhile. */
export function recordRevert(shift: Shift, data: DataOf<'merge.reverted'>): NewEvent[] {
  const merge = shift.merges.findLast(({ task, repo }) => task === data.task && repo === data.repo)
  return merge && !merge.reverted ? [{ type: 'merge.reverted', data }] : []
}
