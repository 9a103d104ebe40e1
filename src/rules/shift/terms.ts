import { isDeepStrictEqual } from 'node:util'
import type { Brief } from '../../events/brief.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import { currentPolicy, type HostSettings } from '../../events/shift.js'
import type { Revocation } from '../../events/values.js'
import type { DataOf, NewEvent } from '../../events/vocabulary.js'
import { Failure } from '../../failure.js'
import { hostOf } from '../../projections/shift/lookups.js'
import type { Shift } from '../../projections/shift/state.js'
import { shellWord } from '../../text/shell.js'

/** A shift's first events, less those that it has: a crash may come between them. */
export function decideOpening(shift: Shift, opening: DataOf<'shift.opened'>): NewEvent[] {
  const policy = shift.openedAt ? shift.policy : currentPolicy
  if (policy > currentPolicy) {
    const mend = 'Upgrade shiftledger to go on with it.'
    throw new Failure('upgrade', `${shift.slot} runs under policy ${policy}, which this version does not know. ${mend}`)
  }
  const events: NewEvent[] = shift.openedAt ? [] : [{ type: 'shift.opened', data: { ...opening, policy } }]
  return policy > shift.requiredPolicy ? [...events, { type: 'policy.required', data: { policy } }] : events
}

/** What a host has just read. Where a file did not read, `problem` says why. */
export interface Terms {
  host: string
  brief: Brief | undefined
  settings: HostSettings | undefined
  problem: string | undefined
}

/** Brings the ledger up to date with the person's files, so that a replay needs neither. */
export function decideAmendments(shift: Shift, { host, brief, settings, problem }: Terms): NewEvent[] {
  const known = hostOf(shift, host)
  const events: NewEvent[] = []
  if (brief && !isDeepStrictEqual(brief, shift.brief)) events.push({ type: 'brief.amended', data: { brief } })
  if (settings && !isDeepStrictEqual(settings, known.settings)) events.push({ type: 'host.configured', data: settings })
  if (problem && problem !== known.suspended) events.push({ type: 'brief.suspended', data: { host, reason: problem } })
  if (!problem && known.suspended) events.push({ type: 'brief.restored', data: { host } })
  return events
}

export function decideAutonomy(shift: Shift, revoked: Revocation[]): NewEvent[] {
  return isDeepStrictEqual(revoked, shift.revoked) ? [] : [{ type: 'autonomy.changed', data: { revoked } }]
}

/** Planned review minutes are only worth something if each shift's real ones are written down before the next. */
export function refuseUncalibrated(previous: string): Refusal {
  const mend = `Run \`shiftledger review ${shellWord(previous)} --minutes N\`, or add that key to batches/${previous}.md.`
  return refusal('calibration', `the brief before this one, ${previous}, has no review-minutes-actual. ${mend}`)
}
