import { isReverted } from '../../projections/shift/lookups.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { isComplete } from '../../projections/standing.js'
import { unreadLinesOf } from '../../rules/leases/outbox.js'
import type { Earlier } from '../../rules/plan/facts.js'
import type { ShiftRef } from '../handle.js'
import { reachHandles } from '../hosts/roster.js'
import type { World } from '../world.js'

function leftAs(shift: Shift, task: TaskRecord): Earlier {
  const { slot } = shift
  const { phase, due, ending } = task
  const unread = unreadLinesOf(shift, task.id)
  const decisions = unread ? [...task.decisions, `perhaps, in ${slot}: ${unread}`] : task.decisions
  const awaited = phase === 'due' && (due.cause === 'answer' || due.cause === 'retry' || due.cause === 'packet')
  const left = (state: Earlier['state'], remark: string | null): Earlier => ({
    slot,
    state,
    remark,
    awaited,
    decisions,
  })
  if (isComplete(task)) return left('complete', null)
  if (isReverted(task) && !awaited) return left('unfinished', `Its merge in ${slot} was reverted.`)
  if (phase === 'finished' || phase === 'parked') return left(phase, null)
  const told = [`The shift ${slot} began this task, and ${ending}. Go on from its work.`, due.remark]
  return left('unfinished', told.filter(Boolean).join('\n\n'))
}

/** Where the Mind's other recent shifts left each task. A later shift's word beats an earlier one's. */
export async function earlierWork(
  world: World,
  { mind, slot, config = null }: Pick<ShiftRef, 'mind' | 'slot'> & Partial<ShiftRef>,
): Promise<Map<string, Earlier>> {
  const earlier = new Map<string, Earlier>()
  for (const { claim, journal } of await reachHandles(world, { mind, config })) {
    if (claim.slot === slot) continue
    const shift = await journal.state()
    for (const task of shift.tasks.values()) {
      const everRan = task.folder !== null || task.checkouts.length > 0
      if (everRan) earlier.set(task.id, leftAs(shift, task))
    }
  }
  return earlier
}
