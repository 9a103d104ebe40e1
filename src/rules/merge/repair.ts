import { type Refusal, type RefusalCode, refusal } from '../../events/refusals.js'
import { limits } from '../../limits.js'
import { currentCheck, currentEvidence } from '../../projections/evidence/lookups.js'
import type { Change, Shift, TaskRecord } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/shift/task-status.js'
import { clip } from '../../text/printable.js'
import { refuseFailedWitness, refuseUnconvincing, refuseUnsteady } from '../evidence/guards.js'
import type { Request } from '../lease/guards.js'
import { refuseBroken } from './guards.js'

/** What is wrong with a task's work, and what a worker who repairs it is told. */
export interface Fault {
  refusal: Refusal
  detail: string
}

/** A second worker would be told nothing that the first was not. */
const repairedOnce: RefusalCode[] = ['proves-nothing', 'reviewer-objects']

/** A worker is told to leave these standing, and report a decision, if it thinks that the test is wrong. */
const disputable: RefusalCode[] = ['witness-failed', 'checks-red', 'proves-nothing']

function detailOf(task: TaskRecord, change: Change, { code }: Refusal): string {
  if (code === 'conflict') return `Merge the newest ${change.base} into your branch, and resolve the conflicts.`
  if (code === 'reviewer-objects') return currentEvidence(task, 'review')?.output ?? ''
  if (code === 'proves-nothing')
    return `Add a test that the witness runs, and that fails on ${change.base} without your code. If there can be none, report a decision.`
  return currentCheck(task, change)?.output ?? change.seen?.detail ?? ''
}

export function faultOf(shift: Shift, task: TaskRecord): Fault | undefined {
  const failed = refuseFailedWitness(task) ?? refuseUnsteady(task)
  if (failed) return { refusal: failed, detail: currentEvidence(task, 'witness')?.output ?? '' }
  for (const change of unmergedOf(task)) {
    const found = refuseBroken(task, change) ?? refuseUnconvincing(shift, task, change)
    if (found) return { refusal: found, detail: `In ${change.repo}:\n${detailOf(task, change, found)}` }
  }
  return undefined
}

/** What the person told this task's earlier workers, which a repair must not undo. */
export function remarksOn(shift: Shift, { id }: TaskRecord): string[] {
  const told = [...shift.leases.values()].filter(
    ({ task, role, cause }) => task === id && role === 'work' && ['first', 'retry', 'answer'].includes(cause),
  )
  return [...new Set(told.flatMap(({ remark }) => remark ?? []))]
}

/** The lease for a repair, or why the fault is now the person's. */
export function repairRequest(shift: Shift, task: TaskRecord, { refusal: fault, detail }: Fault): Request | Refusal {
  const { code, reason } = fault
  if (code === 'flaky' || (code === 'witness-failed' && shift.policy < 2)) return fault
  if (shift.policy >= 2 && task.latestDecision !== null && disputable.includes(code))
    return refusal('decision-taken', `its worker took a decision: ${clip(task.latestDecision, 300)}; ${reason}`)
  // safeguard: cap: repairs
  const isSpent = task.repairs >= limits.repairsPerTask
  if (repairedOnce.includes(code) && (isSpent || task.repairedFor.includes(code))) return fault
  if (isSpent) return refusal('repair-limit', `after ${task.repairs} repairs, ${reason}`)
  const remark = [...remarksOn(shift, task), `Your work cannot merge: ${reason}\n${detail}`].join('\n\n')
  return { task: task.id, role: 'work', cause: 'repair', repairs: code, heads: [], remark, session: true }
}
