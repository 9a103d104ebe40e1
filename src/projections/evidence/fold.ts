import type { Heads } from '../../events/lease.js'
import type { ChangeStatus } from '../../events/merge.js'
import { clearFailures, countFailure } from '../merge/fold.js'
import type { Handlers } from '../projection.js'
import type { Change, Evidence, EvidenceKind, Shift, TaskRecord } from '../shift/state.js'

export const evidence: Handlers<Shift> = {
  'lease.reaped'(shift, { data, at, seq }) {
    const lease = shift.leases.get(data.lease)
    const result = shift.tasks.get(data.task)?.result
    if (!result || (lease?.role !== 'witness' && lease?.role !== 'check')) return
    const kind = lease.role
    if (!data.verdict) {
      if (data.outcome !== 'interrupted' && data.outcome !== 'paused')
        countFailure(shift, data.task, kind, at, data.outcome === 'refused' ? data : { ...data, code: 'no-verdict' })
      return
    }
    clearFailures(shift, data.task, kind)
    const verdict = { lease: lease.lease, heads: lease.heads, ...data.verdict }
    result.evidence.push({ kind, ...verdict })
    if (kind === 'witness') result.witness = verdict
    if (result.changes.length === 0) shift.milestone = seq
    for (const change of result.changes) {
      change.stale = true
      if (kind === 'check' && sameHeads(lease.heads, headsOf(change))) change.check = verdict
    }
  },
}

function sameHeads(a: Heads, b: Heads): boolean {
  return a.length === b.length && a.every(({ repo, head }) => b.some((it) => it.repo === repo && it.head === head))
}

export function headsOf({ repo, head }: Change): Heads {
  return [{ repo, head }]
}

/** The latest evidence of a kind about exactly these commits. */
export function evidenceOn({ result }: TaskRecord, kind: EvidenceKind, heads: Heads): Evidence | undefined {
  // safeguard: merge: the head has not moved
  const isAboutThem = (it: Evidence): boolean => sameHeads(it.heads, heads)
  return result?.evidence.findLast((it) => it.kind === kind && isAboutThem(it))
}

export function currentWitness(task: TaskRecord): Evidence | undefined {
  return evidenceOn(task, 'witness', task.result?.heads ?? [])
}

export function currentCheck(task: TaskRecord, change: Change): Evidence | undefined {
  return evidenceOn(task, 'check', headsOf(change))
}

/** Why a task has no witness on its present heads, if the ledger says. */
export function whyUnwitnessed({ result, setbacks }: TaskRecord): string | undefined {
  const hadOne = result?.evidence.some(({ kind }) => kind === 'witness')
  return hadOne ? 'the branch moved after its last run' : setbacks.get('witness')?.reason
}

/** What the forge last said, if that was about the change's present head. */
export function currentStatus(change: Change): ChangeStatus | undefined {
  return change.seen?.head === change.head ? change.seen : undefined
}

export function checksOf(task: TaskRecord, change: Change): ChangeStatus['checks'] {
  if (change.checkedBy !== 'command')
    return change.checkedBy === 'forge' ? (currentStatus(change)?.checks ?? 'none') : 'none'
  const check = currentCheck(task, change)
  return check ? (check.passed ? 'green' : 'red') : 'pending'
}
