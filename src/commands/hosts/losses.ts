import type { Config } from '../../documents/config.js'
import { messageOf } from '../../failure.js'
import { isLost } from '../../projections/shift/hosts.js'
import { changeOf, killAfter } from '../../projections/shift/lookups.js'
import { decideLosses } from '../../rules/hosts/loss.js'
import { look } from '../close-out/look.js'
import type { Handle } from '../handle.js'
import { endSession } from '../sessions/end-session.js'
import { actorOf } from '../world.js'

/** Ends what this host still runs under leases that another host took from it. */
async function endFenced({ world, journal }: Handle): Promise<void> {
  const fenced = await journal.copy(({ leases }) =>
    [...leases.values()].filter(({ host, end, exit }) => host === world.host && end && !exit),
  )
  for (const lease of fenced) {
    if (lease.process && (await world.processes.probe(lease.process)) === 'alive')
      await endSession(world, lease, killAfter(journal.lastKnown(), lease.host))
  }
}

/** Takes over from hosts that fell silent, and gives way to those that took over from this one. */
export async function settleLosses(handle: Handle): Promise<void> {
  const { world, journal } = handle
  if ((await journal.state()).company.present.size === 0) return
  await endFenced(handle)
  const step = () => journal.transact(actorOf(world, 'watcher'), (shift, now) => decideLosses(shift, world.host, now))
  while ((await step()).length > 0);
}

/**
 * Asks the forge what came of the merges that lost hosts had begun. One in a repo with no remote cannot be seen from
 * here, and keeps its place under the cap.
 */
export async function lookAtLostMerges(handle: Handle, config: Config): Promise<void> {
  for (const [repo, { task, holder }] of await handle.journal.copy(({ merging }) => merging)) {
    const shift = handle.journal.lastKnown()
    if (!isLost(shift, holder.host) || !changeOf(shift, { task, repo })?.remote) continue
    await look(handle, config, { task, repo }).catch((error) => handle.world.warn(messageOf(error)))
  }
}
