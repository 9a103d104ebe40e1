import type { Config } from '../../documents/config.js'
import type { Shift } from '../../projections/shift/state.js'
import { plural } from '../../projections/text.js'
import { recordHolds } from '../../rules/close-out/holds.js'
import { refuseGrant } from '../../rules/grant.js'
import { awaitsPeer } from '../../rules/hosts/peers.js'
import { hasFuture } from '../../rules/outlook.js'
import { awaitsAnswer } from '../../rules/push.js'
import { holdsLock } from '../../rules/tick-lock.js'
import { isOver } from '../../rules/wake.js'
import { closeOutOnce } from '../close-out/close-out.js'
import { commitShift } from '../commit.js'
import { findHandle, type ShiftRef } from '../handle.js'
import { lookAtLostMerges } from '../hosts/losses.js'
import { reapLeases } from '../sessions/reap.js'
import { reviewAutonomy } from '../shift/autonomy.js'
import { closeInTurn } from '../shift/close.js'
import { openShift } from '../shift/open.js'
import { lookForStop } from '../shift/stop.js'
import { beginLedger, endTick, type TickResult, type Turn, takeTurn } from '../shift/turn.js'
import type { World } from '../world.js'
import { prepareDispatch } from './dispatch.js'
import { closed, idleTick, stopped, type Tick, unopened } from './idle.js'
import { tendPackets } from './packets.js'
import { sendPushes } from './pushes.js'
import { readTerms } from './terms.js'

interface TickOptions {
  /** Close the shift as soon as nothing more can happen without a person, and not only at `review-at`. */
  closeWhenDone?: boolean
}

/** Commits when a task has ended. A commit that fails is tried once a tick. */
function committer(turn: Turn, config: Config): () => Promise<boolean> {
  let tried = 0
  return async () => {
    const { milestone, committed } = await turn.journal.state()
    if (milestone <= Math.max(tried, committed?.head.seq ?? 0)) return false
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
async function doChores(turn: Turn, config: Config): Promise<number> {
  const { world, journal, tick } = turn
  const shift = await journal.state()
  let seen = 0
  const chores = [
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

function mayGoOn({ world, claim }: Turn, shift: Shift): boolean {
  return hasFuture(shift) || awaitsAnswer(shift) || (claim.shared && awaitsPeer(shift, world.host))
}

function summaryOf({ spawned }: Turn, shift: Shift): string {
  const started = spawned.length > 0 ? `started ${spawned.join(', ')}` : 'started nothing'
  return `${started}; ${plural(shift.live.size, 'lease')} live`
}

async function work(turn: Turn, { closeWhenDone }: TickOptions): Promise<Omit<TickResult, 'spawned'>> {
  const { world, journal } = turn
  const config = (await journal.state()).closed ? await turn.mind.config() : await readTerms(turn)
  if (!config) await reapLeases(turn)
  const seen = config ? await doChores(turn, config) : 0
  const shift = await journal.state()
  const refused = refuseGrant(shift, world.host, world.clock.now())
  if (refused?.code === 'stopped') return stopped
  if (isOver(shift, world.host, world.clock.now())) await closeInTurn(turn, config, 'review-at came')
  else if (closeWhenDone && !refused) {
    await closeInTurn(
      turn,
      config,
      'nothing more could happen without a person',
      // A person's merge since the last plan may have freed a task.
      (now) => !!now.stop || now.milestone > seen || mayGoOn(turn, now),
    )
  }
  if (refused)
    return { action: 'idle', reason: shift.closed ? `${refused.reason}, and the shift is closed` : refused.reason }
  return { action: 'ticked', reason: shift.closed ? `closed: ${shift.closed.reason}` : summaryOf(turn, shift) }
}

/** One turn of the watcher: STOP; the brief; the lock; reap; plan; caps; lease; spawn; then the close-outs. */
export async function tick(world: World, ref: ShiftRef, options: TickOptions = {}): Promise<Tick> {
  const idle = await idleTick(world, ref)
  if (idle) return idle
  const handle = (await findHandle(world, ref)) ?? (await openShift(world, ref))
  if ('code' in handle) return unopened(handle)
  if (!handle.claim.open) return closed
  await beginLedger(handle)
  if (await lookForStop(handle)) return endTick(handle, world.newId(), stopped)
  return takeTurn(handle, (turn) => work(turn, options))
}
