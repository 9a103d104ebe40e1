import type { PlanEntry } from '../../events/plan.js'
import { traitsOf } from '../../events/refusals.js'
import { witnessCommandOf } from '../../events/task.js'
import { currentWitness, isUnrepaired, runsOf } from '../evidence/lookups.js'
import { inStackOrder, whyUnmerged } from '../merge/stack.js'
import { awaitsReaping, isMerged, isReverted, lastRefusal, runnerOf } from './lookups.js'
import type { Change, Lease, Shift, TaskRecord } from './state.js'

export type TaskState = 'waiting' | 'running' | 'parked' | 'done' | 'merged' | 'abandoned' | 'skipped'

export interface TaskStatus {
  id: string
  state: TaskState
  reason: string
}

/** The hosts' plans as one. A task is eligible if any host may take it. */
export function planOf(shift: Shift): Map<string, PlanEntry> {
  const plan = new Map<string, PlanEntry>()
  for (const host of shift.hosts.values()) {
    for (const entry of host.plan.values()) {
      const known = plan.get(entry.id)
      if (!known || (!known.eligible && entry.code !== 'lane-not-offered')) plan.set(entry.id, entry)
    }
  }
  return plan
}

/** It is eligible, or will be once tasks of this shift have ended. */
export function mayStart({ eligible, code }: { eligible: boolean; code: string }): boolean {
  return eligible || traitsOf(code).transient === true
}

export function unmergedOf(task: TaskRecord): Change[] {
  return task.result?.changes.filter((change) => !change.merge) ?? []
}

function isWitnessedSteadily(task: TaskRecord): boolean {
  const runs = runsOf(task, 'witness')
  return runs.length > 0 && runs.every(({ passed }) => passed) && !isUnrepaired(task)
}

/** Its work has landed, or there was nothing to merge and that is shown to be right. */
export function isComplete(task: TaskRecord): boolean {
  if (task.phase !== 'finished' || !task.result) return false
  if (task.result.changes.length > 0) return isMerged(task)
  if (task.result.needsProof) return task.reviewed === 'kept' || isWitnessedSteadily(task)
  const needsWitness = task.result.heads.length > 0 && witnessCommandOf(task.document) !== undefined
  return !needsWitness || currentWitness(task)?.passed === true
}

/** It changed nothing and nothing shows that to be right, so only a person's `keep` completes it. */
export function awaitsKeeping(task: TaskRecord): boolean {
  return task.phase === 'finished' && !!task.result?.needsProof && task.result.changes.length === 0 && !isComplete(task)
}

const mergers = { watcher: 'merged unattended', person: 'merged by a person', worker: 'merged by its own worker' }

function finishedStatus(shift: Shift, task: TaskRecord): Omit<TaskStatus, 'id'> {
  const merge = task.result?.changes[0]?.merge
  if (merge && isMerged(task)) return { state: 'merged', reason: mergers[merge.by] }
  const lease = shift.leases.get(task.lease ?? '')
  if (lease) return { state: 'done', reason: `its ${runnerOf(lease)} is running` }
  if (task.rechecker) return { state: 'done', reason: 'a person is rechecking it' }
  if (isReverted(task)) return { state: 'done', reason: 'merged, then reverted' }
  const ended = task.result?.needsProof && task.reviewed === 'kept' ? 'kept by a person' : 'finished'
  if (isComplete(task)) return { state: 'done', reason: `${ended}, with nothing to merge` }
  return { state: 'done', reason: whyUnmerged(shift, task) ?? 'finished; its close-out has not run' }
}

function parkedReason(shift: Shift, task: TaskRecord): string {
  const packet = shift.packets.get(task.packet ?? '')
  if (task.question || !packet) return `asks: ${task.question}`
  if (packet.state === 'refused' || packet.state === 'failed') return `its packet was not sent: ${packet.detail}`
  return packet.job ? `waits for cluster job ${packet.job}` : 'its cluster job has not been submitted'
}

/** No tick judges a task again under a STOP, though the workers that held it back may be long gone. */
function waitedForWorker(shift: Shift, id: string): boolean {
  return !shift.closed && !!shift.stop && lastRefusal(shift, id)?.code === 'max-workers'
}

function dueReason(shift: Shift, task: TaskRecord, entry: PlanEntry | undefined): string {
  const { cause } = task.due
  const byPerson = cause === 'answer' ? 'answered' : cause === 'retry' ? 'sent back by a person' : undefined
  const because = byPerson ?? (cause === 'packet' ? 'its cluster job ended' : (task.ending ?? task.reason))
  const refusal = lastRefusal(shift, task.id)
  if (entry?.eligible === false) return `${because}; ${entry.reason}`
  if (waitedForWorker(shift, task.id)) return `${because}; the shift is stopped`
  return refusal && refusal.code !== 'spawn-refused' ? `${because}; ${refusal.reason}` : because
}

function endedStatus({ role, gathers, question, saidDone }: Lease): Omit<TaskStatus, 'id'> {
  if (role !== 'work')
    return { state: 'done', reason: `its ${runnerOf({ role, gathers })} has ended; the shift is stopped` }
  const said = question ? 'asked a question' : saidDone ? 'said done' : undefined
  return { state: 'waiting', reason: `its worker ${said ? `${said} and ` : ''}has ended; the shift is stopped` }
}

function leasedStatus(shift: Shift, task: TaskRecord, entry: PlanEntry | undefined): Omit<TaskStatus, 'id'> {
  const lease = shift.leases.get(task.lease ?? '')
  if (lease && awaitsReaping(shift, lease)) return endedStatus(lease)
  switch (task.phase) {
    case 'due':
      return { state: 'waiting', reason: dueReason(shift, task, entry) }
    case 'working':
      return { state: 'running', reason: task.notes.at(-1) ?? (task.deaths > 0 ? 'second attempt' : task.reason) }
    case 'parked':
      return { state: 'parked', reason: parkedReason(shift, task) }
    case 'abandoned':
      return { state: 'abandoned', reason: task.ending ?? 'abandoned' }
    case 'finished':
      return finishedStatus(shift, task)
  }
}

function plannedStatus(shift: Shift, entry: PlanEntry): Omit<TaskStatus, 'id'> {
  const mayStillStart = !shift.closed && !shift.brief.shadow && mayStart(entry)
  const state = mayStillStart ? 'waiting' : 'skipped'
  if (!entry.eligible) return { state, reason: entry.reason }
  if (shift.brief.shadow) return { state, reason: `a shadow shift starts nothing; it would have run (${entry.reason})` }
  if (waitedForWorker(shift, entry.id)) return { state, reason: 'the shift is stopped' }
  const refusal = lastRefusal(shift, entry.id)?.reason
  if (!shift.closed) return { state, reason: refusal ?? entry.reason }
  return { state, reason: `not started: ${refusal ?? shift.closed.reason}` }
}

/** Every task that was planned or leased, in the order of the plan, but each after those that it is stacked on. */
export function taskStatusesOf(shift: Shift): TaskStatus[] {
  const plan = planOf(shift)
  return inStackOrder(shift, [...plan.keys(), ...shift.tasks.keys()]).flatMap((id) => {
    const task = shift.tasks.get(id)
    const entry = plan.get(id)
    if (task) return { id, ...leasedStatus(shift, task, entry) }
    return entry ? { id, ...plannedStatus(shift, entry) } : []
  })
}
