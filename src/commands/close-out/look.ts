import type { Config } from '../../documents/config.js'
import { changeOf } from '../../projections/shift/lookups.js'
import { isLeftBehind, type OnChange, recordLook } from '../../rules/close-out/merge.js'
import type { Handle } from '../handle.js'
import { repoNamed } from '../sessions/job.js'
import { isGone } from '../shift/turn.js'
import { actorOf } from '../world.js'

/**
 * Asks the forge about a change, and records what it says, with any merge or revert that was made elsewhere. One who is
 * acting on the change's intent settles that itself.
 */
export async function look(handle: Handle, config: Config, on: OnChange, isActing = false): Promise<void> {
  const { world, journal } = handle
  const { seq, change, intent } = await journal.copy((shift) => ({
    seq: shift.head.seq,
    change: changeOf(shift, on),
    intent: shift.merging.get(on.repo),
  }))
  if (!change) return
  const actorGone =
    !isActing &&
    intent !== undefined &&
    (isLeftBehind(journal.lastKnown(), intent) || (await isGone(world, intent.holder)))
  const repo = await repoNamed(handle, config, on.repo)
  const sighting = await world.forge(repo).look(repo, change)
  await journal.transact(actorOf(world, 'closeout'), (latest, now) =>
    recordLook(latest, { ...on, sighting, seq, head: change.head, actorGone }, now),
  )
}
