// Hunks are undone by workers that have nothing else to do, and give way to any other lease.
import { busyWorkers, isRecheck, lastRefusal } from '../../projections/shift/lookups.js'
import type { Lease, Shift } from '../../projections/shift/state.js'
import { type Request, refuseLease } from '../lease/guards.js'
import { isAct, movesOf } from '../merge/moves.js'
import { isExpired } from '../shift/grant.js'
import { isClosingOut, queuedTasks } from '../shift/pending-work.js'
import { hunksRequest } from './requests.js'

/** Between two of its leases, a close-out leaves a worker idle only for a moment. */
function isAboutToNeedWorker(shift: Shift, host: string, now: number): boolean {
  return movesOf(shift, host, now).some(({ task, move }) => isAct(move) && isClosingOut(task))
}

/** Only those that every guard allows now: a refusal of one is not worth recording. */
export function idleRequests(shift: Shift, host: string, now: number): Request[] {
  if (busyWorkers(shift) >= shift.brief.maxWorkers || isAboutToNeedWorker(shift, host, now)) return []
  return [...shift.tasks.values()].flatMap((task) => {
    const request = task.host === host && !task.rechecker ? hunksRequest(shift, task) : undefined
    return request && !refuseLease(shift, { request, task: task.document, host, agent: null }, now) ? request : []
  })
}

export function mustGiveWay(shift: Shift, lease: Lease, now: number): boolean {
  if (lease.gathers !== 'hunks') return false
  const isOver = isExpired(shift.brief, now) || !!shift.closed
  // Once the grant is over nothing waits for a worker, and only a person's recheck goes on.
  if (isOver) return !isRecheck(lease)
  if (!isRecheck(lease) && shift.tasks.get(lease.task)?.rechecker) return true
  const closingOut = [...shift.hosts.keys()].flatMap((host) => movesOf(shift, host, now))
  const waiting = [
    ...queuedTasks(shift),
    ...closingOut.flatMap(({ task, move }) => (move.kind === 'lease' ? task.id : [])),
  ]
  const isFull = busyWorkers(shift) >= shift.brief.maxWorkers
  const isInTheWay = (task: string): boolean => {
    const code = lastRefusal(shift, task)?.code
    return code === 'leased' ? task === lease.task : code === 'max-workers' && (isFull || task === lease.task)
  }
  return waiting.some(isInTheWay)
}
