import type { LedgerEvent } from '../../events/vocabulary.js'
import { clearFailures, countFailure } from '../merge/fold.js'
import type { Handlers } from '../projection.js'
import { changeOf } from '../shift/lookups.js'
import type { Lease, Result, Shift } from '../shift/state.js'
import { unmergedOf } from '../shift/task-status.js'
import { headsOf, inspectionOf, isUnrepaired, sameHeads } from './lookups.js'

function addVerdict(shift: Shift, result: Result, lease: Lease, { data, seq }: LedgerEvent<'lease.reaped'>): void {
  if (!data.verdict) return
  const kind = lease.gathers === 'review' ? 'review' : lease.role === 'witness' ? 'witness' : 'check'
  const verdict = { lease: lease.lease, heads: lease.heads, ...data.verdict }
  result.evidence.push({
    kind,
    ...verdict,
    tests: lease.exit?.tests,
    ...(kind === 'review' && { findings: lease.findings ?? [] }),
  })
  if (kind === 'witness') result.witness = verdict
  if (result.changes.length === 0) shift.milestone = seq
  for (const change of result.changes) {
    if (kind === 'check' && sameHeads(lease.heads, headsOf(change))) change.check = verdict
  }
}

function hasAllControls({ changes, evidence }: Result, { lease }: Lease): boolean {
  const called = changes.flatMap((change) => inspectionOf(change)?.controls ?? [])
  return called.every((kind) => evidence.some((it) => it.lease === lease && it.kind === kind))
}

export const evidence: Handlers<Shift> = {
  'change.inspected'(shift, { data: { task, repo, ...inspection } }) {
    const change = changeOf(shift, { task, repo })
    const inspected = change?.head === inspection.head ? change : (change?.candidate ?? change)
    if (inspected) inspected.inspection = inspection
    const record = shift.tasks.get(task)
    if (record?.result && isUnrepaired(record)) record.result.unrepaired = true
    clearFailures(shift, task, 'seal')
  },
  'pull.described'(shift, { data }) {
    const change = changeOf(shift, data)
    if (change) change.described = data
  },
  'evidence.found'(shift, { data: { task, ...found } }) {
    const heads = shift.leases.get(found.lease)?.heads ?? []
    shift.tasks.get(task)?.result?.evidence.push({ ...found, heads })
  },
  'recheck.requested'(shift, { data, seq }) {
    const task = shift.tasks.get(data.task)
    if (!task?.result) return
    const { result } = task
    const isAgents = ({ lease }: { lease: string }): boolean => !!shift.leases.get(lease)?.agent
    result.evidence = result.evidence.filter(isAgents)
    if (result.witness && !isAgents(result.witness)) result.witness = null
    for (const change of unmergedOf(task)) {
      Object.assign(change, { check: null, updates: 0 })
      delete change.candidate
    }
    task.setbacks.clear()
    task.hold = null
    task.failedContents = []
    result.unrepaired = false
    task.rechecker = data.holder
    task.recheckedSeq = seq
  },
  'recheck.ended'(shift, { data, seq }) {
    const task = shift.tasks.get(data.task)
    if (task) task.rechecker = null
    shift.milestone = seq
  },
  'lease.reaped'(shift, event) {
    const { data, at } = event
    const lease = shift.leases.get(data.lease)
    const result = shift.tasks.get(data.task)?.result
    if (!result || (lease?.role !== 'witness' && lease?.role !== 'check') || lease.gathers === 'hunks') return
    if (lease.gathers === 'base') return
    const step = lease.gathers ?? lease.role
    addVerdict(shift, result, lease, event)
    if (data.verdict || (lease.gathers === 'controls' && hasAllControls(result, lease))) {
      clearFailures(shift, data.task, step)
      // One that waits for others to land is polled once they have.
      for (const change of result.changes) change.stale ||= change.candidate?.base !== null
    } else if (data.outcome !== 'interrupted' && data.outcome !== 'paused') {
      countFailure(shift, data.task, step, at, data.outcome === 'refused' ? data : { ...data, code: 'no-verdict' })
    }
  },
}
