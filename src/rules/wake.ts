import { hostOf, refusalOn } from '../projections/shift/lookups.js'
import type { Shift } from '../projections/shift/state.js'
import { recordHolds } from './close-out/holds.js'
import { movesOf } from './close-out/moves.js'
import { dueWithdrawals } from './close-out/withdraw.js'
import { isExpired, refuseAction } from './grant.js'
import { decideLosses } from './hosts/loss.js'
import { isKeptByPeer } from './hosts/peers.js'
import { isPastLate } from './leases/ending.js'
import { pausesOn, refuseFailedStarts } from './leases/guards.js'
import { reap } from './leases/reap.js'
import { queuedTasks } from './outlook.js'
import { askedPacket, packetsToPoll } from './packet.js'
import { dueAlarms } from './push.js'
import { isRetryDue } from './retry.js'

/** Whether a tick should close the shift: the grant is over, and so is either the work or the late window. */
export function isOver(shift: Shift, host: string, now: number): boolean {
  const timing = hostOf(shift, host).settings?.timing
  if (shift.closing) return true
  return isExpired(shift.brief, now) && (shift.live.size === 0 || !timing || isPastLate(shift, timing, now))
}

function couldLease(shift: Shift, host: string, task: string, now: number): boolean {
  const code = refusalOn(shift, host, task)?.code
  if (code === 'max-workers') return shift.live.size < shift.brief.maxWorkers
  if (code === 'agent-paused') return pausesOn(shift, host, now).length === 0
  if (code === 'spawn-refused') return !refuseFailedStarts(shift, host, task, now)
  return code === undefined || code === 'stopped' || code === 'suspended' || code === 'not-yet'
}

/** Whether the ledger alone shows work for a tick, so that a waiting watcher need not tick to find out. */
export function isTickDue(shift: Shift, host: string, now: number): boolean {
  const moves = movesOf(shift, host, now)
  const { plan } = hostOf(shift, host)
  const wishes = [
    ...queuedTasks(shift).filter((id) => plan.get(id)?.eligible && !isKeptByPeer(shift, id, host, now)),
    ...moves.filter(({ move }) => move.kind === 'lease').map(({ task }) => task.id),
  ]
  return (
    isOver(shift, host, now) ||
    reap(shift, host, now).length > 0 ||
    decideLosses(shift, host, now).length > 0 ||
    moves.some(({ move }) => move.kind === 'seal' || 'change' in move) ||
    recordHolds(shift, host, now).length > 0 ||
    dueAlarms(shift).length > 0 ||
    dueWithdrawals(shift, now).length > 0 ||
    (!!shift.commitFailure && isRetryDue(shift.commitFailure, now)) ||
    packetsToPoll(shift, host, now).length > 0 ||
    (!refuseAction(shift, host, now) &&
      (!!askedPacket(shift, host) || wishes.some((id) => couldLease(shift, host, id, now))))
  )
}
