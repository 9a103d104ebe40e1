import type { Brief } from '../../events/brief.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import { hostOf } from '../../projections/shift/lookups.js'
import type { Shift } from '../../projections/shift/state.js'
import { shortTime } from '../../text/wording.js'

export function isExpired(brief: Brief, now: number): boolean {
  return now >= Date.parse(brief.reviewAt)
}

export function refuseWindow(brief: Brief, now: number): Refusal | undefined {
  // safeguard: cap: review-at
  if (isExpired(brief, now)) return refusal('expired', `the shift ended at ${shortTime(brief.reviewAt)} (review-at)`)
  if (now < Date.parse(brief.dispatched))
    return refusal('not-yet', `nothing starts before ${shortTime(brief.dispatched)}`)
  return undefined
}

/** Why the brief grants this host nothing at this moment. */
export function refuseGrant(shift: Shift, host: string, now: number): Refusal | undefined {
  const { suspended } = hostOf(shift, host)
  if (shift.closed || shift.closing) return refusal('expired', 'the shift has ended')
  if (shift.stop) return refusal('stopped', 'the shift is stopped')
  if (suspended) return refusal('suspended', suspended)
  return refuseWindow(shift.brief, now)
}

/** Why nothing may be started, merged or submitted. */
export function refuseAction(shift: Shift, host: string, now: number): Refusal | undefined {
  // safeguard: merge: it is no shadow shift
  if (shift.brief.shadow) return refusal('shadow', 'a shadow shift starts and merges nothing')
  return refuseGrant(shift, host, now)
}
