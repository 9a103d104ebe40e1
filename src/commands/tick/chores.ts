import type { Config } from '../../documents/config.js'
import type { Shift } from '../../projections/shift/state.js'
import { recordHolds } from '../../rules/close-out/holds.js'
import { refuseGrant } from '../../rules/grant.js'
import { isRetryDue } from '../../rules/retry.js'
import { holdsLock } from '../../rules/tick-lock.js'
import { closeOutOnce } from '../close-out/close-out.js'
import { withdrawMerges } from '../close-out/withdraw.js'
import { commitShift } from '../commit.js'
import { lookAtLostMerges } from '../hosts/losses.js'
import { reapLeases } from '../sessions/reap.js'
import { reviewAutonomy } from '../shift/autonomy.js'
import { lookForStop } from '../shift/stop-files.js'
import type { Turn } from '../shift/turn.js'
import { prepareDispatch } from './dispatch.js'
import { tendPackets } from './packets.js'
import { sendPushes } from './pushes.js'

/** Commits when a task has ended, and when a commit that failed is due another try. Each is tried once a tick. */
function committer(turn: Turn, config: Config): () => Promise<boolean> {
  let tried = -1
  return async () => {
    const { milestone, committed, commitFailure } = await turn.journal.state()
    const isOwed = commitFailure !== null || milestone > (committed?.head.seq ?? 0)
    if (!isOwed || milestone <= tried || !isRetryDue(commitFailure, turn.world.clock.now())) return false
    tried = milestone
    await commitShift(turn, config)
    return true
  }
}

/** The Mind's tasks are read only once the brief grants something, which may begin in the middle of a tick. */
function dispatcher(turn: Turn, config: Config, shift: Shift): () => Promise<boolean> {
  let dispatch: (() => Promise<boolean>) | undefined
  return async () => {
    if (!refuseGrant(shift, turn.world.host, turn.world.clock.now())) dispatch ??= await prepareDispatch(turn, config)
    return dispatch?.() ?? false
  }
}

/**
 * Does the most urgent chore, again and again, until none is left. A free place is filled before anything slow.
 * Returns the last milestone that every chore has seen.
 */
export async function doChores(turn: Turn, config: Config): Promise<number> {
  const { world, journal, tick } = turn
  const shift = await journal.state()
  let seen = 0
  const chores = [
    () => withdrawMerges(turn),
    () => reapLeases(turn),
    dispatcher(turn, config, shift),
    () => sendPushes(turn, config),
    () => closeOutOnce(turn, config),
    () => tendPackets(turn, config),
    committer(turn, config),
    async () => (await turn.decide('closeout', (latest, now) => recordHolds(latest, world.host, now))).length > 0,
  ]
  const doOne = async (): Promise<boolean> => {
    if ((await lookForStop(turn)) || !holdsLock(shift, world.host, tick, world.clock.now())) return false
    seen = shift.milestone
    await reviewAutonomy(turn)
    for (const chore of chores) if (await chore()) return true
    return false
  }
  while (await doOne());
  await lookAtLostMerges(turn, config)
  return seen
}
