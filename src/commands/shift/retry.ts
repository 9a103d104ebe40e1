import { hasCode, messageOf } from '../../failure.js'
import { second } from '../../limits.js'
import type { Claim } from '../../projections/home.js'
import { isExpired } from '../../rules/shift/grant.js'
import { withdrawUnrecorded } from '../merge/withdraw.js'
import { readBrief } from '../plan/read-brief.js'
import type { Ports } from '../ports.js'
import { registryOf } from '../registry.js'
import { contextOf, type ShiftRef } from './context.js'

/** No wait mends these. */
const permanent = [
  'slot-taken',
  'ledger-damaged',
  'ledger-diverged',
  'ledger-removed',
  'ledger-too-new',
  'store-too-new',
]
/** The person who has just started a command is there to mend these. */
const misconfigured = ['no-store', 'store-refused']
const diskFull = ['disk-full', 'ENOSPC', 'EDQUOT']

const longestPause = 30 * second
/** The close comes after `review-at`, and may meet a passing error too. */
const triesPastReview = 5

interface RunRetry {
  /** Starts the count of failures anew. */
  succeeded(): void
  /** Waits, ever longer, until it is time to try again. Throws the error if that would be of no use. */
  waitOut(error: unknown, isUnderWay: boolean): Promise<void>
}

/** How `run` meets errors: what is not known to be permanent is waited out, until `review-at`, or a STOP with no merge queued. */
export function runRetryOf(ports: Ports, ref: ShiftRef, signal: AbortSignal): RunRetry {
  const { clock, home } = ports
  let [failures, lateFailures] = [0, 0]
  let claim: Claim | undefined
  let told: string | undefined

  async function isWorthWaiting(error: unknown, isUnderWay: boolean): Promise<boolean> {
    if (hasCode(error, ...permanent) || (!isUnderWay && hasCode(error, ...misconfigured))) return false
    // The home's ledger may be just what cannot be read.
    claim = await registryOf(ports)
      .state()
      .then(
        ({ claims }) => claims.get(ref.slot),
        () => claim,
      )
    if (claim && !claim.open) return false
    const context = claim && (await contextOf(ports, claim).catch(() => undefined))
    const isStopped = await home.stopFile(ref.slot).catch(() => undefined)
    if (isStopped && !(context && (await withdrawUnrecorded(context)).length > 0)) return false
    if (!claim && !isUnderWay && !hasCode(error, ...diskFull)) return false
    const shift = context?.journal.lastKnown()
    const granted = shift?.openedAt ? shift.brief : claim?.grant
    const brief = granted ?? (await readBrief(ports.mind(ref.mind, ref.config), ref.brief, clock.now())).brief
    return (brief && !isExpired(brief, clock.now())) || ++lateFailures < triesPastReview
  }

  return {
    succeeded() {
      failures = lateFailures = 0
      told = undefined
    },
    async waitOut(error, isUnderWay) {
      if (!(await isWorthWaiting(error, isUnderWay))) throw error
      if (messageOf(error) !== told) ports.warn(`${messageOf(error)} Trying again, until review-at.`)
      told = messageOf(error)
      // Other hosts take this one's tasks unless it is back soon after the store is.
      const longest = hasCode(error, 'store-unreachable') ? second : longestPause
      await clock.sleep(Math.min(200 * 2 ** failures++, longest), signal)
    },
  }
}
