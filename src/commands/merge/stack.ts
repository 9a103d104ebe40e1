// A stack may span shifts. Each task is in the care of the latest shift that has it, and the others are told.
import type { Config } from '../../documents/config.js'
import { ownStatusOf, parentIdsOf } from '../../projections/merge/stack.js'
import { recordElsewhere } from '../../rules/merge/stack.js'
import { reachContexts } from '../hosts/roster.js'
import { actorOf } from '../ports.js'
import type { ShiftContext } from '../shift/context.js'
import { poll } from './land.js'

/** The shift with the last word on a task. */
export async function shiftWith(context: ShiftContext, id: string): Promise<ShiftContext | undefined> {
  const { tasks, closed } = await context.journal.state()
  if (tasks.has(id) && !closed) return context
  for (const other of (await reachContexts(context.ports, context.claim)).reverse()) {
    if ((await other.journal.state()).tasks.has(id)) return other.claim.slot === context.claim.slot ? context : other
  }
  return undefined
}

async function record(context: ShiftContext, holder: ShiftContext | undefined, id: string): Promise<void> {
  if (!holder || holder === context) return
  const status = await holder.journal.copy((shift) => {
    const task = shift.tasks.get(id)
    return task && ownStatusOf(shift, task)
  })
  if (status) await context.journal.transact(actorOf(context.ports, 'closeout'), (it) => recordElsewhere(it, status))
}

async function pollChanges(context: ShiftContext, config: Config, id: string): Promise<void> {
  const task = await context.journal.copy(({ tasks }) => tasks.get(id))
  for (const { repo, publishedAt } of task?.phase === 'finished' ? (task.result?.changes ?? []) : [])
    if (publishedAt) await poll(context, config, { task: id, repo })
}

/**
 * Brings up to date what a shift knows of a task's parents, and of the task itself if a later shift has carried it.
 * `ask` says about which parents the forge is asked first.
 */
export async function seeStack(
  context: ShiftContext,
  config: Config,
  id: string,
  ask: 'all' | 'foreign' | 'none',
): Promise<void> {
  const parents = await context.journal.copy(({ tasks }) => parentIdsOf(tasks.get(id) ?? {}))
  for (const parent of parents) {
    const holder = await shiftWith(context, parent)
    if (holder && (ask === 'all' || (ask === 'foreign' && holder !== context)))
      await pollChanges(holder, config, parent)
    await record(context, holder, parent)
  }
  if (parents.length > 0) await record(context, await shiftWith(context, id), id)
}
