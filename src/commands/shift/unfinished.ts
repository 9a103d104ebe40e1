import { second } from '../../limits.js'
import type { Shift } from '../../projections/shift/state.js'
import { pendingWithdrawals } from '../../rules/close-out/withdraw.js'
import { isExpired } from '../../rules/grant.js'
import { isPermanent, isRetryDue } from '../../rules/retry.js'
import { withdrawMerges } from '../close-out/withdraw.js'
import { commitShift } from '../commit.js'
import type { Handle } from '../handle.js'
import { postDigest } from './post-digest.js'

function whatIsOwed(shift: Shift, now: number): string | undefined {
  const [queued] = pendingWithdrawals(shift, now)
  if (queued) return `${queued.url} may still merge: ${queued.intent.withdrawal?.reason ?? 'it is being withdrawn'}`
  const failures = shift.closed ? [shift.commitFailure, shift.postFailure] : []
  return failures.find((failure) => failure && !isPermanent(failure))?.reason
}

/** Waits out a failure that would leave a stopped or closed shift with a merge queued, or with no commit or digest. */
export async function retryUnfinished(handle: Handle, signal: AbortSignal): Promise<void> {
  const { world, journal, mind } = handle
  const { clock } = world
  for (let told: string | undefined; !signal.aborted; await clock.sleep(second, signal)) {
    await withdrawMerges(handle)
    const { closed, commitFailure, postFailure } = await journal.state()
    if (closed && commitFailure && isRetryDue(commitFailure, clock.now()))
      await commitShift(handle, await mind.config())
    if (postFailure && isRetryDue(postFailure, clock.now())) await postDigest(handle)
    const shift = await journal.state()
    const owed = whatIsOwed(shift, clock.now())
    if (owed === undefined || isExpired(shift.brief, clock.now())) return
    if (owed !== told) world.warn(`${owed}\nThis is tried again until review-at.`)
    told = owed
  }
}
