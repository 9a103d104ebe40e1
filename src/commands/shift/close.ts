import { startAudit } from '../../audit/audit.js'
import type { Config } from '../../documents/config.js'
import type { Revocation } from '../../events/values.js'
import { Failure, messageOf } from '../../failure.js'
import { minute } from '../../limits.js'
import { hostOf } from '../../projections/shift/lookups.js'
import type { Shift } from '../../projections/shift/state.js'
import { revocationsFrom } from '../../rules/autonomy.js'
import { pendingWithdrawals } from '../../rules/close-out/withdraw.js'
import { arePeersWoundUp } from '../../rules/hosts/peers.js'
import { isPastLate } from '../../rules/leases/ending.js'
import { afterClose } from '../attention/after-close.js'
import { withdrawMerges } from '../close-out/withdraw.js'
import { commitShift } from '../commit.js'
import type { Handle } from '../handle.js'
import { registryOf } from '../registry.js'
import { endWorkers, reapLeases } from '../sessions/reap.js'
import { takeSteps } from '../tick/steps.js'
import { actorOf } from '../world.js'
import { reviewAutonomy } from './autonomy.js'
import { postDigest } from './post-digest.js'
import { beginLedger, type Turn, takeTurn } from './turn.js'

const longestWait = 2 * minute

/** Reads the whole ledger, chain and all, as an auditor would. */
async function auditedRevocations({ claim, journal }: Handle): Promise<Revocation[]> {
  const audit = startAudit()
  for await (const event of journal.log.read()) audit.see(event)
  return revocationsFrom(claim.slot, audit.findings())
}

/** A withdrawal is waited for no longer than a late worker is, so that a forge that is gone cannot keep the next shift out. */
function whyStillOpen(shift: Shift, host: string, now: number): string | undefined {
  const [queued] = pendingWithdrawals(shift, now)
  const timing = hostOf(shift, host).settings?.timing
  if (queued && timing && !isPastLate(shift, timing, now))
    return `${queued.url} may still merge: ${queued.intent.withdrawal?.reason ?? 'the forge has not answered yet'}`
  if (shift.live.size > 0) return 'a lease is still live'
  return arePeersWoundUp(shift, host, now) ? undefined : 'another host is still at work'
}

/** What follows `shift.closed`. Every step is safe to repeat, so the next tick finishes what a crash cut short. */
async function handOver(turn: Turn, config: Config | undefined): Promise<void> {
  const { world, claim } = turn
  if (config) await commitShift(turn, config)
  await postDigest(turn)
  // Another process is still posting. Should it fail, only a shift that is not yet released is ticked again.
  if ((await turn.journal.state()).post.intent) return
  const released = await registryOf(world).transact(actorOf(world, 'watcher'), ({ claims }) =>
    claims.get(claim.slot)?.open ? [{ type: 'shift.released', data: { slot: claim.slot } }] : [],
  )
  if (config && released.length > 0) await afterClose(turn, config)
}

/**
 * If `whyClose` gives a reason, ends the workers with their work kept, then closes, commits and posts. False while the
 * shift is still open, as for another host's lease.
 */
export async function closeInTurn(
  turn: Turn,
  config: Config | undefined,
  whyClose: (shift: Shift, now: number) => string | undefined,
): Promise<boolean> {
  await turn.decide('watcher', (shift, now) => {
    const reason = shift.closing || shift.closed ? undefined : whyClose(shift, now)
    return reason === undefined ? [] : [{ type: 'shift.closing', data: { reason } }]
  })
  const { closing, closed } = await turn.journal.state()
  if (closing && !closed) {
    await withdrawMerges(turn)
    await endWorkers(turn, await turn.journal.state())
    // What is finished is published, and what is in flight is settled. The guards let nothing new begin.
    await (config ? takeSteps(turn, config) : reapLeases(turn))
    await reviewAutonomy(turn, await auditedRevocations(turn))
    await turn.decide('watcher', (latest, now) =>
      latest.closed || whyStillOpen(latest, turn.world.host, now) ? [] : [{ type: 'shift.closed', data: closing }],
    )
  }
  if (!(await turn.journal.state()).closed) return false
  await handOver(turn, config)
  return true
}

/** Closes a shift now, waiting its turn if a tick holds the lock. */
export async function close(handle: Handle, reason: string): Promise<void> {
  const { world, claim, mind } = handle
  if (!claim.open) return
  await beginLedger(handle)
  const config = await mind.config().catch((error) => {
    world.warn(`Closing without publishing or committing, as the configuration does not read:\n${messageOf(error)}`)
    return undefined
  })
  const obstacle = async (): Promise<string> =>
    whyStillOpen(await handle.journal.state(), world.host, world.clock.now()) ?? 'a tick is still at work'
  for (let waited = 0, pause = 100; waited < longestWait; waited += pause, pause *= 1.5) {
    const { action } = await takeTurn(handle, async (turn) =>
      (await closeInTurn(turn, config, () => reason))
        ? { action: 'idle', reason }
        : { action: 'busy', reason: await obstacle() },
    )
    if (action !== 'busy') return
    await world.clock.sleep(pause)
  }
  throw new Failure('busy', `${claim.slot} could not be closed: ${await obstacle()}. Try again.`)
}
