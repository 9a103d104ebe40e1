import { type Refusal, type RefusalCode, refusal } from '../../events/refusals.js'
import type { FailureCause } from '../../events/values.js'
import { limits } from '../../limits.js'
import { currentCheck, currentEvidence } from '../../projections/evidence/lookups.js'
import { leftOutOf } from '../../projections/merge/left-out.js'
import type { Change, RetriedStep, Shift, TaskRecord } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/shift/task-status.js'
import { clip, oneLine } from '../../text/printable.js'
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
  const parents = change.seen?.stack?.lacks.map(({ branch, head }) => `${branch} (commit ${head})`).join(' and ')
  if (code === 'conflict')
    return `Merge the newest ${parents || change.base} into your branch, and resolve the conflicts.${parents ? ' Merge by the commit, not by the name.' : ''}`
  if (code === 'reviewer-objects') return currentEvidence(task, 'review')?.output ?? ''
  if (code === 'proves-nothing')
    return `Add a test that the witness runs, and that fails on ${change.base} without your code. If there can be none, report a decision.`
  return currentCheck(task, change)?.output ?? change.seen?.detail ?? ''
}

/** The worker's branch lacks what its work was judged with, and the fault may show only there. */
function candidateNotes(task: TaskRecord, code: RefusalCode): string[] {
  const judged = disputable.includes(code) ? unmergedOf(task).filter(({ candidate }) => candidate) : []
  return judged.map(
    ({ base }) => `It was judged together with the newest ${base}, so merge that into your branch first.`,
  )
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

const hookAdvice: Partial<Record<RetriedStep, string>> = {
  seal: 'What you left is staged. If it is the message that is refused, commit the work yourself.',
  publish: 'The refused commits are not pushed: amend any whose message is refused, or that holds a secret.',
  update: 'It judged your work together with the newest base, so merge that into your branch first.',
}

/** The fault behind a failed step, if that was a git hook's refusal of the work. */
export function hookFault(shift: Shift, step: RetriedStep, { code, reason }: FailureCause): Fault | undefined {
  // safeguard: a hook's refusal is a repair
  if (code !== 'hook-refused' || shift.policy < 2) return undefined
  const detail = `Mend the work, and neither skip nor change the hook. ${hookAdvice[step] ?? ''}\n\nIn full, ${reason}`
  return { refusal: refusal(code, clip(oneLine(reason), 300)), detail }
}

/** What the person told this task's earlier workers, which a repair must not undo. */
export function remarksOn(shift: Shift, { id }: TaskRecord): string[] {
  const told = [...shift.leases.values()].filter(
    ({ task, role, cause }) => task === id && role === 'work' && ['first', 'retry', 'answer'].includes(cause),
  )
  return [...new Set(told.flatMap(({ remark }) => remark ?? []))]
}

/** The evidence ran on the commit, so a file that the worker forgot to add may be the whole fault. */
function leftOutNotes(task: TaskRecord): string[] {
  return leftOutOf(task, 20).map(
    (files) => `What was checked lacks these files, which were ${files}. Commit any that belong to the work.`,
  )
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
  const remark = [
    ...remarksOn(shift, task),
    `Your work cannot merge: ${reason}\n${detail}`,
    ...candidateNotes(task, code),
    ...leftOutNotes(task),
  ].join('\n\n')
  return { task: task.id, role: 'work', cause: 'repair', repairs: code, heads: [], remark, session: true }
}
