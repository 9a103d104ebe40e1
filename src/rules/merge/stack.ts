import { isDeepStrictEqual } from 'node:util'
import { type Refusal, refusal } from '../../events/refusals.js'
import type { ParentStatus } from '../../events/stack.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { limits } from '../../limits.js'
import { groundOf, isOnSoundParents, refuseUnmergedParents } from '../../projections/merge/stack.js'
import type { Change, Shift, TaskRecord } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/shift/task-status.js'
import { clip } from '../../text/printable.js'

type StackMove = { kind: 'update'; change: Change } | { kind: 'wait' | 'hold'; refusal: Refusal }

const hold = (why: Refusal | undefined): StackMove | undefined => why && { kind: 'hold', refusal: why }

/** A child follows its parents before anything is gathered or repaired, and only to heads with nothing against them. */
export function followParents(shift: Shift, task: TaskRecord, mayAct: boolean): StackMove | undefined {
  const changes = unmergedOf(task)
  // With no change of its own, its witness would complete it on work that may never land.
  if (!isOnSoundParents(shift, task) || task.result?.changes.length === 0)
    return hold(refuseUnmergedParents(shift, task))
  const change = changes.find(({ seen }) => seen?.stack?.outdated)
  const [clash = [], conflicts = []] = [change?.seen?.stack?.clash, change?.seen?.conflicts]
  if (!change || conflicts.length > 0) return undefined
  if (clash.length > 0)
    return hold(refusal('parent-unmerged', clip(`the changes under it conflict in ${clash.join(', ')}`, 300)))
  const behind = refusal('behind', `it is behind ${groundOf(change)}`)
  // Held for good, it would let another host close the shift as soon as the brief reads again.
  if (!mayAct) return { kind: 'wait', refusal: refuseUnmergedParents(shift, task) ?? behind }
  if ((change.restacks ?? 0) < limits.restacksPerChange) return { kind: 'update', change }
  return hold(refusal('update-limit', `its parents moved ${change.restacks} times under it`))
}

/** Records how a task stands in another shift, where that is news. */
export function recordElsewhere(shift: Shift, data: ParentStatus): NewEvent[] {
  const isOwn = shift.tasks.has(data.task) && !shift.closed
  return isOwn || isDeepStrictEqual(data, shift.elsewhere?.get(data.task)) ? [] : [{ type: 'task.seen', data }]
}
