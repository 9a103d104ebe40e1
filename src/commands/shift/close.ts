import { afterClose } from '../../attention/commands/chains.js'
import { startAudit } from '../../audit/audit.js'
import type { Config } from '../../documents/config.js'
import type { Revocation } from '../../events/values.js'
import { Failure, messageOf } from '../../failure.js'
import { minute } from '../../limits.js'
import { hostOf } from '../../projections/shift/lookups.js'
import type { Shift } from '../../projections/shift/state.js'
import { arePeersWoundUp } from '../../rules/hosts/peers.js'
import { isPastLate } from '../../rules/lease/reap.js'
import { pendingWithdrawals } from '../../rules/merge/withdraw.js'
import { revocationsFrom } from '../../rules/shift/autonomy.js'
import { cleanAfterClose } from '../clean/clean.js'
import { postDigest } from '../digest/post.js'
import { endWorkers, reapLeases } from '../lease/reap.js'
import { withdrawMerges } from '../merge/withdraw.js'
import { commitShift } from '../mind/commit.js'
import { actorOf } from '../ports.js'
import { registryOf } from '../registry.js'
import { reviewAutonomy } from './autonomy.js'
import type { ShiftContext } from './context.js'
import { releaseSettings } from './git-settings.js'
import { takeSteps } from './steps.js'
import { beginLedger, type LockedTick, withTickLock } from './tick-lock.js'

const longestWait = 2 * minute

/** Reads the whole ledger, chain and all, as an auditor would. */
async function auditedRevocations({ claim, journal }: ShiftContext): Promise<Revocation[]> {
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
  if (shift.live.size > 0) return 'a session or a test is still running'
  return arePeersWoundUp(shift, host, now) ? undefined : 'another host is still at work'
}

/** What follows `shift.closed`. Every step is safe to repeat, so the next tick finishes what a crash cut short. */
async function handOver(locked: LockedTick, config: Config | undefined): Promise<void> {
  const { ports, claim } = locked
  if (config) await commitShift(locked, config)
  await postDigest(locked)
  await cleanAfterClose(locked, config)
  await releaseSettings(locked, config)
  // Another process is still posting. Should it fail, only a shift that is not yet released is ticked again.
  if ((await locked.journal.state()).post.intent) return
  const released = await registryOf(ports).transact(actorOf(ports, 'watcher'), ({ claims }) =>
    claims.get(claim.slot)?.open ? [{ type: 'shift.released', data: { slot: claim.slot } }] : [],
  )
  if (config && released.length > 0) await afterClose(locked, config)
}

/**
 * If `whyClose` gives a reason, ends the workers with their work kept, then closes, commits and posts. False while the
 * shift is still open, as for another host's lease.
 */
export async function closeInTick(
  locked: LockedTick,
  config: Config | undefined,
  whyClose: (shift: Shift, now: number) => string | undefined,
): Promise<boolean> {
  await locked.decide('watcher', (shift, now) => {
    const reason = shift.closing || shift.closed ? undefined : whyClose(shift, now)
    return reason === undefined ? [] : [{ type: 'shift.closing', data: { reason } }]
  })
  const { closing, closed } = await locked.journal.state()
  if (closing && !closed) {
    await withdrawMerges(locked)
    await endWorkers(locked, await locked.journal.state())
    // What is finished is published, and what is in flight is settled. The guards let nothing new begin.
    await (config ? takeSteps(locked, config) : reapLeases(locked))
    await reviewAutonomy(locked, await auditedRevocations(locked))
    await locked.decide('watcher', (latest, now) =>
      latest.closed || whyStillOpen(latest, locked.ports.host, now) ? [] : [{ type: 'shift.closed', data: closing }],
    )
  }
  if (!(await locked.journal.state()).closed) return false
  await handOver(locked, config)
  return true
}

/** Closes a shift now, waiting its turn if a tick holds the lock. */
export async function close(context: ShiftContext, reason: string): Promise<void> {
  const { ports, claim, mind } = context
  if (!claim.open) return
  await beginLedger(context)
  const config = await mind.config().catch((error) => {
    ports.warn(`Closing without publishing or committing, as the configuration does not read:\n${messageOf(error)}`)
    return undefined
  })
  const obstacle = async (): Promise<string> =>
    whyStillOpen(await context.journal.state(), ports.host, ports.clock.now()) ?? 'a tick is still at work'
  for (let waited = 0, pause = 100; waited < longestWait; waited += pause, pause *= 1.5) {
    const { action } = await withTickLock(context, async (locked) =>
      (await closeInTick(locked, config, () => reason))
        ? { action: 'idle', reason }
        : { action: 'busy', reason: await obstacle() },
    )
    if (action !== 'busy') return
    await ports.clock.sleep(pause)
  }
  throw new Failure('busy', `${claim.slot} could not be closed: ${await obstacle()}. Try again.`)
}
