import type { Refusal } from '../../events/refusals.js'
import { refusal } from '../../events/refusals.js'
import { hostOf } from '../../projections/shift/lookups.js'
import type { Shift } from '../../projections/shift/state.js'
import { holdsLock } from '../tick-lock.js'
import { isSilent, peersOf } from './presence.js'

/** Why a ledger may not move to the other store: whoever is still writing to the old place would fork it. */
export function refuseMove(shift: Shift, host: string, now: number): Refusal | undefined {
  const peer = shift.closed ? undefined : peersOf(shift, host).find((name) => !isSilent(shift, name, now))
  if (shift.live.size > 0) return refusal('busy', 'a lease is live')
  if (holdsLock(shift, host, hostOf(shift, host).claim?.tick ?? '', now)) return refusal('busy', 'a tick is at work')
  return peer ? refusal('busy', `the host ${peer} takes part in it`) : undefined
}
