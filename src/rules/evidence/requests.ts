// Which evidence a finished task lacks. Each kind is gathered under a lease of its own.
import type { Gathers } from '../../events/evidence.js'
import type { Heads } from '../../events/lease.js'
import { witnessCommandOf } from '../../events/task.js'
import { limits } from '../../limits.js'
import {
  currentCheck,
  currentWitness,
  headsOf,
  inspectionOf,
  judgedHeads,
  runsOf,
  sameHeads,
} from '../../projections/evidence/lookups.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/shift/task-status.js'
import type { Request } from '../lease/guards.js'
import { lacksControls, lacksReview } from './guards.js'

export function commandRequest(task: string, kind: 'check' | 'witness' | Gathers, heads: Heads): Request {
  const role = kind === 'check' || kind === 'witness' ? { role: kind } : { role: 'check' as const, gathers: kind }
  return { task, ...role, cause: 'close-out', heads, remark: null, session: false }
}

function requestOf(task: TaskRecord, kind: 'check' | 'witness' | Gathers, heads: Heads): Request {
  const session = kind === 'review' || (kind === 'witness' && witnessCommandOf(task.document) === undefined)
  return { ...commandRequest(task.id, kind, heads), session }
}

/** A first failure is run once more, so that a flaky test spends no repair. */
export function rerunRequest(shift: Shift, task: TaskRecord): Request | undefined {
  if (shift.policy < 2) return undefined
  for (const kind of ['check', 'witness'] as const) {
    const runs = runsOf(task, kind)
    const lone = runs.find((run) => !run.passed && runs.filter(({ heads }) => sameHeads(heads, run.heads)).length === 1)
    if (lone) return requestOf(task, kind, lone.heads)
  }
  return undefined
}

/**
 * The cheapest first, and each only once those before it have passed. An agent witnesses only what its verdict could
 * merge or complete, which is what `isDecisive` says.
 */
export function evidenceRequest(shift: Shift, task: TaskRecord, isDecisive: boolean): Request | undefined {
  const unmerged = unmergedOf(task)
  const request = (kind: 'witness' | 'controls' | 'review'): Request | undefined =>
    task.result ? requestOf(task, kind, judgedHeads(task.result, kind)) : undefined
  const unchecked = unmerged.find((change) => change.checkedBy === 'command' && !currentCheck(task, change))
  if (unchecked) return requestOf(task, 'check', headsOf(unchecked))
  const canWitness = witnessCommandOf(task.document) !== undefined || (isDecisive && task.document.witness !== null)
  if (canWitness && !currentWitness(task)) return request('witness')
  if (unmerged.some((change) => lacksControls(task, change))) return request('controls')
  return unmerged.length > 0 && lacksReview(shift, task) ? request('review') : undefined
}

/** Hunks are undone only once a change has nothing left to wait for but a person, so that no merge waits for them. */
export function hunksRequest(shift: Shift, task: TaskRecord): Request | undefined {
  const { heads = [], changes: [change, another] = [] } = task.result ?? {}
  const inspection = change && inspectionOf(change, change.head)
  if (task.phase !== 'finished' || !inspection?.codeFiles || another || change?.merge?.reverted) return undefined
  const isSettled =
    !!change?.merge || !!task.rechecker || task.hold?.waiting === false || task.hold?.code === 'forge-rules'
  const hasCommand = inspection.hasCheck || witnessCommandOf(task.document) !== undefined
  const hasFailed = (['check', 'witness'] as const).some((kind) => runsOf(task, kind).at(-1)?.passed === false)
  const tries = [...shift.leases.values()].filter(
    (lease) =>
      lease.task === task.id &&
      lease.gathers === 'hunks' &&
      lease.granted.seq > task.recheckedSeq &&
      sameHeads(lease.heads, heads),
  )
  // A recheck that tried again would take back the place that it has just given up.
  const allowed = task.rechecker ? 1 : limits.hunkTries
  const isUntried = tries.length < allowed && tries.every(({ end }) => end && end.outcome !== 'released')
  return isSettled && hasCommand && !hasFailed && isUntried ? requestOf(task, 'hunks', heads) : undefined
}
