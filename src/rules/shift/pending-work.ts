import type { PlanEntry } from '../../events/plan.js'
import { traitsOf } from '../../events/refusals.js'
import { isBaseCheck } from '../../projections/evidence/base.js'
import { isLost } from '../../projections/hosts/fold.js'
import { hostOf, liveLeases, refusalOn, runnerOf } from '../../projections/shift/lookups.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { isComplete, planOf, unmergedOf } from '../../projections/shift/task-status.js'
import { isoTime } from '../../text/wording.js'
import { backoff, isHopeless } from './retry.js'

/** Something that may yet come about without a person changing the brief. */
export interface Wait {
  task: string | null
  /** In words that follow "waits for". */
  what: string
  /** When it ends or is tried again, if that is known. No wait outlasts `review-at`. */
  until: string | null
}

/** Whether what held a lease back, if anything did, may pass without a person changing the brief. */
export function isTransient(shift: Shift, host: string, task: string): boolean {
  const refused = refusalOn(shift, host, task)
  const failedStarts = shift.tasks.get(task)?.refused.get(host)
  if (refused?.code === 'spawn-refused') return !failedStarts || !isHopeless(failedStarts)
  const transient = refused ? traitsOf(refused.code).transient : true
  return transient === 'while-sessions-run' ? liveLeases(shift).some(({ agent }) => agent) : transient
}

/** Whether a host's plan has the task, and nothing lasting has held it back there. */
export function mayTake(shift: Shift, host: string, task: string): boolean {
  return hostOf(shift, host).plan.get(task)?.eligible === true && isTransient(shift, host, task)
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

/** The tasks of a plan that wait for the forge to say whether a blocker is closed. */
export function unknownBlocked({ brief }: Shift, plan: Map<string, PlanEntry>): string[] {
  return brief.shadow ? [] : [...plan.values()].filter(({ code }) => code === 'blocked-unknown').map(({ id }) => id)
}

function awaitsCluster(shift: Shift, task: TaskRecord): boolean {
  if (task.phase !== 'parked' || isLost(shift, task.host)) return false
  const state = shift.packets.get(task.workLease ?? '')?.state
  return state === 'asked' || state === 'reserved' || state === 'submitted'
}

function waitOfTask(shift: Shift, task: TaskRecord): Wait[] {
  const [retry] = task.setbacks.values()
  const wait = (what: string, until: string | null = null): Wait[] => [{ task: task.id, what, until }]
  if (awaitsCluster(shift, task)) return wait('its cluster job')
  if (task.lease || !isClosingOut(task)) return []
  if (task.hold?.code === 'heart') return wait('a reading of Heart')
  return retry ? wait('another try', isoTime(Date.parse(retry.at) + backoff(retry.count))) : wait('its merge')
}

function waitForLease(shift: Shift, task: string): Wait[] {
  const host = [...shift.hosts.keys()].find((name) => mayTake(shift, name, task))
  if (host === undefined) return []
  const refused = refusalOn(shift, host, task)
  if (refused?.code === 'spawn-refused') return [{ task, what: 'another try to start it', until: null }]
  const pauses = refused?.code === 'agent-paused' ? [...hostOf(shift, host).pauses.values()] : []
  const pause = pauses.find(({ reason }) => reason === refused?.reason)
  return [{ task, what: pause ? `the agent ${pause.agent}` : 'a worker', until: pause?.until ?? null }]
}

/** All that can still happen in this shift without a person. */
export function pendingWork(shift: Shift): Wait[] {
  const merging = [...shift.merging.values()].filter(({ holder }) => !isLost(shift, holder.host))
  const suspended = [...shift.hosts].filter(([name, host]) => host.suspended && !isLost(shift, name))
  return [
    ...liveLeases(shift).map((lease) => ({
      task: isBaseCheck(lease) ? null : lease.task,
      what: `${isBaseCheck(lease) ? 'the' : 'its'} ${runnerOf(lease)} to end`,
      until: null,
    })),
    ...merging.map(({ task }) => ({ task, what: 'the forge to merge it', until: null })),
    ...suspended.map(([name]) => ({ task: null, what: `the brief to read again on ${name}`, until: null })),
    ...[...shift.tasks.values()].flatMap((task) => waitOfTask(shift, task)),
    ...unknownBlocked(shift, planOf(shift)).map((task) => ({
      task,
      what: 'the forge to tell of its blocker',
      until: null,
    })),
    ...queuedTasks(shift).flatMap((task) => waitForLease(shift, task)),
  ]
}
