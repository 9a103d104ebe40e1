import { hasCode, messageOf } from '../../failure.js'
import { hour, limits } from '../../limits.js'
import type { Change } from '../../projections/shift/state.js'
import { since } from '../../rules/time.js'
import { commitShift } from '../commit.js'
import { type Handle, handlesOf } from '../handle.js'
import { reviewAutonomy } from '../shift/autonomy.js'
import { writeViews } from '../shift/views.js'
import { pollPackets } from '../tick/packets.js'
import type { World } from '../world.js'
import { look } from './look.js'
import { withdrawMerges } from './withdraw.js'

/** A merge that has stood this long is no longer watched for a revert. */
const watchedFor = 14 * 24 * hour

function isWatched({ merge }: Change, now: number): boolean {
  return !merge || (!merge.reverted && since(merge.at, now) < watchedFor)
}

/** Passes on what has been added to a shift's ledger from outside a tick: to the revocations, the Mind and the views. */
export async function propagate(handle: Handle): Promise<Awaited<ReturnType<typeof commitShift>>> {
  await reviewAutonomy(handle)
  const committed = await commitShift(handle, await handle.mind.config())
  await writeViews(handle)
  return committed
}

/** Finds the merges and reverts that people have made by hand, and completes their tasks in the Mind. */
export async function refresh(handle: Handle): Promise<void> {
  const { world, mind, journal } = handle
  const config = await mind.config()
  for (const { id: task, phase, result } of await journal.copy(({ tasks }) => [...tasks.values()])) {
    const watched = result?.changes.filter((change) => phase === 'finished' && isWatched(change, world.clock.now()))
    for (const { repo } of watched ?? []) {
      await look(handle, config, { task, repo }).catch((error) =>
        world.warn(`Could not look at ${task}: ${messageOf(error)}`),
      )
    }
  }
  await withdrawMerges(handle)
  await pollPackets(handle, config)
  const { milestone, committed, commitFailure } = await journal.state()
  await (commitFailure || milestone > (committed?.head.seq ?? 0) ? propagate(handle) : reviewAutonomy(handle))
}

/** An old shift whose configuration is gone does not keep the others, or a new one, from going on. */
export async function refreshMind(world: World, mindRoot: string): Promise<void> {
  for (const handle of await handlesOf(world, mindRoot, limits.shiftsRemembered)) {
    await refresh(handle).catch((error) => {
      if (!hasCode(error, 'no-config')) throw error
      world.warn(`Could not look at ${handle.claim.slot}: ${messageOf(error)}`)
    })
  }
}
