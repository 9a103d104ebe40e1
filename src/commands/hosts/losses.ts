import type { Config } from '../../documents/config.js'
import { messageOf } from '../../failure.js'
import { isLost } from '../../projections/hosts/fold.js'
import { changeOf, killAfter } from '../../projections/shift/lookups.js'
import { decideLosses } from '../../rules/hosts/loss.js'
import { endSession } from '../lease/session.js'
import { poll } from '../merge/land.js'
import { actorOf } from '../ports.js'
import type { ShiftContext } from '../shift/context.js'

/** Ends what this host still runs under leases that another host took from it. */
async function endFenced({ ports, journal }: ShiftContext): Promise<void> {
  const fenced = await journal.copy(({ leases }) =>
    [...leases.values()].filter(({ host, end, exit }) => host === ports.host && end && !exit),
  )
  for (const lease of fenced) {
    if (lease.process && (await ports.processes.probe(lease.process)) === 'alive')
      await endSession(ports, lease, killAfter(journal.lastKnown(), lease.host))
  }
}

/** Takes over from hosts that fell silent, and gives way to those that took over from this one. */
export async function settleLosses(context: ShiftContext): Promise<void> {
  const { ports, journal } = context
  if ((await journal.state()).company.present.size === 0) return
  await endFenced(context)
  const step = () => journal.transact(actorOf(ports, 'watcher'), (shift, now) => decideLosses(shift, ports.host, now))
  while ((await step()).length > 0);
}

/**
 * Asks the forge what came of the merges that lost hosts had begun. One in a repo with no remote cannot be seen from
 * here, and keeps its place under the cap.
 */
export async function pollLostMerges(context: ShiftContext, config: Config): Promise<void> {
  for (const [repo, { task, holder }] of await context.journal.copy(({ merging }) => merging)) {
    const shift = context.journal.lastKnown()
    if (!isLost(shift, holder.host) || !changeOf(shift, { task, repo })?.remote) continue
    await poll(context, config, { task, repo }).catch((error) => context.ports.warn(messageOf(error)))
  }
}
