import { hasCode, messageOf } from '../../failure.js'
import { hour, limits } from '../../limits.js'
import type { Change } from '../../projections/shift/state.js'
import { since } from '../../rules/shift/retry.js'
import { writeViews } from '../digest/views.js'
import { pollPackets } from '../lease/packets.js'
import { endLostRechecks } from '../lease/reap.js'
import { commitShift } from '../mind/commit.js'
import type { Ports } from '../ports.js'
import { reviewAutonomy } from '../shift/autonomy.js'
import { contextsOf, type ShiftContext } from '../shift/context.js'
import { poll } from './land.js'
import { withdrawMerges } from './withdraw.js'

/** A merge that has stood this long is no longer watched for a revert. */
const watchedFor = 14 * 24 * hour

function isWatched({ merge }: Change, now: number): boolean {
  return !merge || (!merge.reverted && since(merge.at, now) < watchedFor)
}

/** Passes on what has been added to a shift's ledger from outside a tick: to the revocations, the Mind and the views. */
export async function propagate(context: ShiftContext): Promise<Awaited<ReturnType<typeof commitShift>>> {
  await reviewAutonomy(context)
  const committed = await commitShift(context, await context.mind.config())
  await writeViews(context)
  return committed
}

/** Finds the merges and reverts that people have made by hand, and completes their tasks in the Mind. */
export async function refresh(context: ShiftContext): Promise<void> {
  const { ports, mind, journal } = context
  const config = await mind.config()
  await endLostRechecks(context)
  for (const { id: task, phase, result } of await journal.copy(({ tasks }) => [...tasks.values()])) {
    const watched = result?.changes.filter((change) => phase === 'finished' && isWatched(change, ports.clock.now()))
    for (const { repo } of watched ?? []) {
      await poll(context, config, { task, repo }).catch((error) =>
        ports.warn(`Could not look at ${task}: ${messageOf(error)}`),
      )
    }
  }
  await withdrawMerges(context)
  await pollPackets(context, config)
  const { milestone, committed, commitFailure } = await journal.state()
  await (commitFailure || milestone > (committed?.head.seq ?? 0) ? propagate(context) : reviewAutonomy(context))
}

/** An old shift whose configuration is gone does not keep the others, or a new one, from going on. */
export async function refreshMind(ports: Ports, mindRoot: string): Promise<void> {
  for (const context of await contextsOf(ports, mindRoot, limits.shiftsRemembered)) {
    await refresh(context).catch((error) => {
      if (!hasCode(error, 'no-config')) throw error
      ports.warn(`Could not look at ${context.claim.slot}: ${messageOf(error)}`)
    })
  }
}
