import { isLost } from '../projections/shift/hosts.js'
import { hostOf, refusalOn } from '../projections/shift/lookups.js'
import type { Shift, TaskRecord } from '../projections/shift/state.js'
import { isComplete, planOf, unmergedOf } from '../projections/standing.js'
import { isHopeless } from './retry.js'

/** A launch is waited for as a login is: a shift that closed at once would leave no moment to give it. */
const passingCodes = new Set(['max-workers', 'agent-paused', 'needs-launch', 'stopped', 'suspended', 'not-yet'])
/** A running session may yet give back its place, or use less than it reserved. */
const heldByRunningWork = new Set(['token-budget', 'max-sessions'])

/** Whether what held a lease back, if anything did, may pass without a person changing the brief. */
export function isPassing(shift: Shift, host: string, task: string): boolean {
  const refused = refusalOn(shift, host, task)
  const failedStarts = shift.tasks.get(task)?.refused.get(host)
  if (refused?.code === 'spawn-refused') return !failedStarts || !isHopeless(failedStarts)
  return !refused || passingCodes.has(refused.code) || (shift.live.size > 0 && heldByRunningWork.has(refused.code))
}

/** Whether a host's plan has the task, and nothing lasting has held it back there. */
export function mayTake(shift: Shift, host: string, task: string): boolean {
  return hostOf(shift, host).plan.get(task)?.eligible === true && isPassing(shift, host, task)
}

export function isClosingOut(task: TaskRecord): boolean {
  const hasLanded = !!task.result?.changes.length && unmergedOf(task).length === 0
  return task.phase === 'finished' && !isComplete(task) && !hasLanded && task.hold?.waiting !== false
}

/** The tasks that are waiting for a work lease. */
export function queuedTasks(shift: Shift): string[] {
  if (shift.brief.shadow) return []
  return [...planOf(shift).values()]
    .filter(({ id, eligible }) => eligible && (shift.tasks.get(id)?.phase ?? 'due') === 'due')
    .map(({ id }) => id)
}

function awaitsCluster(shift: Shift, task: TaskRecord): boolean {
  if (task.phase !== 'parked' || isLost(shift, task.host)) return false
  const state = shift.packets.get(task.workLease ?? '')?.state
  return state === 'asked' || state === 'reserved' || state === 'submitted'
}

/** Whether anything more can happen in this shift without a person. */
export function hasFuture(shift: Shift): boolean {
  return (
    shift.live.size > 0 ||
    [...shift.merging.values()].some(({ holder }) => !isLost(shift, holder.host)) ||
    [...shift.hosts].some(([name, { suspended }]) => suspended && !isLost(shift, name)) ||
    [...shift.tasks.values()].some((task) => isClosingOut(task) || awaitsCluster(shift, task)) ||
    queuedTasks(shift).some((id) => [...shift.hosts.keys()].some((host) => mayTake(shift, host, id)))
  )
}
