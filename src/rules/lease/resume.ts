import type { Grant } from '../../events/lease.js'
import { type Exit, type Resumption, resumeFailed, type Usage } from '../../events/session.js'
import type { Task } from '../../events/task.js'
import { limits } from '../../limits.js'
import { didNoWork } from '../../projections/shift/counters.js'
import { costOf, sumOfKnown, tokensOf } from '../../projections/shift/spending.js'
import type { Lease, Shift, TaskRecord } from '../../projections/shift/state.js'

/** A session that a task's next worker could go on with, and what must not have changed for that. */
export interface Resumable extends Resumption {
  host: string
  agent: { name: string; kind: string }
  /** The task as the session knows it. */
  text: string
}

/** Such an agent saved neither its totals nor, perhaps, its last steps. A shell tells of SIGKILL as 137. */
function wasKilled({ code, signal }: Exit): boolean {
  return signal === 'SIGKILL' || code === 137 || (code === null && signal === null)
}

function usedThrough(lease: Lease): Usage {
  const { metered, resumes } = lease
  const total = (key: keyof Usage, own = metered?.[key]): number | null => sumOfKnown([resumes?.used[key], own])
  return {
    tokens: total('tokens'),
    cacheReadTokens: total('cacheReadTokens'),
    costUsd: total('costUsd', costOf([lease])),
    inputTokens: total('inputTokens') ?? 0,
  }
}

/** An error that is taken for an outage may lie in the session itself. */
function keepsFailing(shift: Shift, { task }: Lease): boolean {
  const work = [...shift.leases.values()].filter((lease) => lease.task === task && lease.role === 'work')
  const last = work.slice(-limits.resumedOutages)
  const failed = last.filter((lease) => lease.resumes && didNoWork(lease) && lease.exit?.trouble?.kind === 'outage')
  return failed.length === limits.resumedOutages
}

function sessionAfter(shift: Shift, lease: Lease): Resumption | undefined {
  const { exit, end } = lease
  // A second attempt is to be a new try, and not more of what died.
  if (!end || end.outcome === 'dead' || end.outcome === 'runaway') return undefined
  // safeguard: a failed resume is not tried again
  if (end.code === resumeFailed || keepsFailing(shift, lease)) return undefined
  if (end.outcome === 'refused' || didNoWork(lease)) return lease.resumes
  return exit?.session && !wasKilled(exit) ? { session: exit.session, used: usedThrough(lease) } : undefined
}

/** Once work has merged, the branch that its session knew is gone. */
export function resumableOf(shift: Shift, task: TaskRecord): Resumable | undefined {
  const last = shift.leases.get(task.workLease ?? '')
  if (!last?.agent || task.result?.changes.some((change) => change.merge)) return undefined
  const session = sessionAfter(shift, last)
  const { name, kind } = last.agent
  return session && { ...session, host: last.host, agent: { name, kind }, text: task.document.text }
}

/** The session that a grant goes on with. `earlier` is the one that another shift left. */
export function resumptionOf(
  shift: Shift,
  { role, host, agent }: Pick<Grant, 'role' | 'host' | 'agent'>,
  task: Task,
  earlier: Resumable | undefined,
): Pick<Grant, 'resumes'> {
  // safeguard: a witness or a reviewer starts fresh
  if (role !== 'work') return {}
  const record = shift.tasks.get(task.id)
  const left = record?.workLease ? resumableOf(shift, record) : earlier
  if (shift.policy < 2 || !left || left.host !== host || left.text !== task.text) return {}
  const isItsOwn = left.agent.name === agent?.name && left.agent.kind === agent.kind
  return isItsOwn ? { resumes: { session: left.session, used: left.used } } : {}
}

/** Whether a session that ended unfinished did so for being a resumed one: it never got going, or had grown too long. */
export function hasFailedToResume(lease: Lease, exit: Exit): boolean {
  return !!lease.resumes && (!!exit.tooLong || (!tokensOf(lease) && lease.outbox.lines === 0))
}
