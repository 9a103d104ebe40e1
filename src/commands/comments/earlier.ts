import type { Config } from '../../documents/config.js'
import { messageOf } from '../../failure.js'
import { minute } from '../../limits.js'
import { parentStatusOf } from '../../projections/merge/stack.js'
import { hostOf } from '../../projections/shift/lookups.js'
import type { Earlier } from '../../rules/plan/eligibility.js'
import { since } from '../../rules/shift/retry.js'
import { isoTime } from '../../text/wording.js'
import { reachContexts } from '../hosts/roster.js'
import { refresh } from '../merge/refresh.js'
import { earlierWork } from '../plan/facts.js'
import { actorOf } from '../ports.js'
import type { ShiftContext } from '../shift/context.js'

const lookEvery = 10 * minute

/** The earlier shift lets go of the task, so that only this one records what becomes of it. */
async function takeOver({ ports, journal }: ShiftContext, other: ShiftContext, id: string): Promise<void> {
  const data = await journal.copy((shift) => parentStatusOf(shift, id))
  await other.journal.transact(actorOf(ports, 'watcher'), ({ tasks }) =>
    data && !tasks.get(id)?.takenUpIn ? [{ type: 'task.seen', data }] : [],
  )
}

/** Follows the pull requests that earlier shifts opened for tasks that this one carries. Returns them as they now stand. */
export async function followEarlier(
  context: ShiftContext,
  config: Config,
  earlier: Map<string, Earlier>,
): Promise<Map<string, Earlier>> {
  const { ports, journal, claim } = context
  if (config.repos.every(({ forge }) => forge === 'git')) return earlier
  const shift = await journal.state()
  const [key, now] = [`followed ${claim.slot}`, ports.clock.now()]
  const isDue = since(ports.cache.get<string>(key) ?? shift.openedAt ?? '', now) >= lookEvery
  const finished = [...earlier].filter(([, { state }]) => state === 'finished')
  const taken = finished.filter(([id, { comments }]) => comments && shift.tasks.has(id))
  const carried = finished.filter(
    ([id]) => isDue && hostOf(shift, ports.host).plan.get(id)?.code === 'finished-earlier',
  )
  if (taken.length + carried.length === 0) return earlier
  if (isDue) await ports.cache.set(key, isoTime(now))
  for (const other of await reachContexts(ports, claim)) {
    const isThere = ([, { slot }]: [string, Earlier]): boolean => slot === other.claim.slot
    try {
      for (const [id] of taken.filter(isThere)) await takeOver(context, other, id)
      if (carried.some(isThere)) await refresh(other)
    } catch (error) {
      ports.warn(`Could not look at ${other.claim.slot}: ${messageOf(error)}`)
    }
  }
  return carried.length > 0 ? earlierWork(ports, claim) : earlier
}
