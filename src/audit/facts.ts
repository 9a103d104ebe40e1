import type { Brief } from '../events/brief.js'
import type { Grant } from '../events/lease.js'
import type { HostSettings } from '../events/shift.js'
import type { Task } from '../events/task.js'
import type { DataOf, LedgerEvent } from '../events/vocabulary.js'
import type { AuditRule } from './rules.js'

/** Makes a finding against the event in hand. */
export type Report = (rule: AuditRule, message: string) => void

/** A family of rules. It is shown each event in turn, with the facts as they stood just before it. */
export type Check = (event: LedgerEvent, facts: Facts, report: Report) => void

interface GrantedLease extends Grant {
  seq: number
  /** The seq of its first `lease.reaped`; null while it is live. */
  reapedAt: number | null
  passed: boolean
}

/** What several families of rules need to know. Whatever only one needs, it keeps for itself. */
export interface Facts {
  /** The rules that the shift opened under, by which it is judged for ever. */
  policy: number
  brief: Brief | null
  hosts: Map<string, HostSettings>
  tasks: Map<string, Task>
  leases: Map<string, GrantedLease>
  /** The tasks that a person has asked to recheck, until that ends. */
  rechecks: Set<string>
}

export function noFacts(): Facts {
  return { policy: 1, brief: null, hosts: new Map(), tasks: new Map(), leases: new Map(), rechecks: new Set() }
}

export function liveLease(facts: Facts, id: string): GrantedLease | undefined {
  const lease = facts.leases.get(id)
  return lease?.reapedAt === null ? lease : undefined
}

/** Whose verdict a lease gives. One that gathers other evidence is no witness and no check, whatever its role. */
export function judgeOf({ gathers, role }: Grant): string {
  return gathers ?? role
}

export const placeOf = ({ repo, head }: { repo: string; head: string }): string => `${head} ${repo}`

/** The commit whose evidence a merge rests on. */
export function judgedIn({ repo, head, candidate }: DataOf<'merge.reserved'>): { repo: string; head: string } {
  return { repo, head: candidate ?? head }
}

export function claimsNewBehaviour(task: Task | undefined): boolean {
  return task?.type === 'bug' || task?.type === 'feature'
}

/** A person's own command to break goals into tasks: it has no tick behind it, and no task. */
export function isDecomposition({ role, cause, task }: Grant): boolean {
  return role === 'decompose' && cause === 'person' && task === '(goals)'
}

/** The check of one commit of a base: a plain command that belongs to no task. */
export function isBaseCheck({ role, gathers, task, agent, heads }: Grant, { policy }: Facts): boolean {
  return policy >= 2 && task === '(base)' && role === 'check' && gathers === 'base' && !agent && heads.length === 1
}

/** A plain command that gathers evidence for a person who has asked for it. Their request stands in for the grant. */
export function isRecheck({ role, cause, task, agent }: Grant, { rechecks }: Facts): boolean {
  return cause === 'person' && agent === null && (role === 'check' || role === 'witness') && rechecks.has(task)
}

/** A repeated grant or reap changes nothing here, so that one fault is not reported again at every later event. */
export function learn(facts: Facts, { type, data, seq }: LedgerEvent): void {
  if (type === 'shift.opened' || type === 'brief.amended') facts.brief = data.brief
  if (type === 'shift.opened') facts.policy = data.policy ?? 1
  if (type === 'host.configured') facts.hosts.set(data.host, data)
  if (type === 'recheck.requested') facts.rechecks.add(data.task)
  if (type === 'recheck.ended') facts.rechecks.delete(data.task)
  if (type === 'task.recorded') facts.tasks.set(data.task, data.document)
  if (type === 'lease.granted' && !facts.leases.has(data.lease)) {
    facts.leases.set(data.lease, { ...data, seq, reapedAt: null, passed: false })
  }
  if (type === 'lease.reaped') {
    const lease = liveLease(facts, data.lease)
    if (!lease) return
    lease.reapedAt = seq
    lease.passed = data.verdict?.passed ?? false
  }
}
