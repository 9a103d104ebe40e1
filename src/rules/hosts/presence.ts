import { type Refusal, refusal } from '../../events/refusals.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { hostOf } from '../../projections/shift/lookups.js'
import type { Shift } from '../../projections/shift/state.js'
import { holdsLock } from '../shift/tick-lock.js'

/**
 * All in proportion to `host_timeout`. A host that is cut off has ended its workers by eight tenths of it: one beat
 * that was not yet due, then the wait, then the time to kill.
 */
export function paceOf(timeout: number): Record<'beat' | 'cutOff' | 'kill', number> {
  return { beat: timeout / 10, cutOff: timeout / 2, kill: timeout / 5 }
}

/** Any process of a host may beat for it, so most of them find that there is no need. */
export function decideBeat(shift: Shift, host: string, timeout: number, now: number): NewEvent[] {
  const known = shift.company.present.get(host)
  const isFresh = known?.timeout === timeout && !known.lost && now - Date.parse(known.seenAt) < paceOf(timeout).beat
  return isFresh ? [] : [{ type: 'host.seen', data: { host, timeout } }]
}

/** Both times are the database's. */
export function isSilent(shift: Shift, host: string, now: number): boolean {
  const known = shift.company.present.get(host)
  return !!known && (known.lost || now - Date.parse(known.seenAt) >= known.timeout)
}

/** The store may have been away for every host, so one that is just back gives the others a beat's time to return. */
export function isJustBack(shift: Shift, host: string, now: number): boolean {
  const known = shift.company.present.get(host)
  return !!known?.backAt && now - Date.parse(known.backAt) < paceOf(known.timeout).beat
}

/** The other hosts that have joined, and were not given up. */
export function peersOf(shift: Shift, host: string): string[] {
  return [...shift.company.present].flatMap(([name, { lost }]) => (name === host || lost ? [] : name))
}

/** Why a ledger may not move to the other store: whoever is still writing to the old place would fork it. */
export function refuseMove(shift: Shift, host: string, now: number): Refusal | undefined {
  const peer = shift.closed ? undefined : peersOf(shift, host).find((name) => !isSilent(shift, name, now))
  if (shift.live.size > 0) return refusal('busy', 'a session or a test is running')
  if (holdsLock(shift, host, hostOf(shift, host).claim?.tick ?? '', now)) return refusal('busy', 'a tick is at work')
  return peer ? refusal('busy', `the host ${peer} takes part in it`) : undefined
}
