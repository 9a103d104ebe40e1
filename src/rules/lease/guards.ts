import type { Grant } from '../../events/lease.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import type { Task } from '../../events/task.js'
import { limits } from '../../limits.js'
import { sessionsOf } from '../../projections/shift/counters.js'
import { busyWorkers, hostOf, liveLeases } from '../../projections/shift/lookups.js'
import { costBudget, tokenBudget } from '../../projections/shift/spending.js'
import type { Shift } from '../../projections/shift/state.js'
import { refuseScope } from '../plan/eligibility.js'
import { refuseWithdrawn } from '../plan/issues.js'
import { refuseRevoked } from '../shift/autonomy.js'
import { refuseAction } from '../shift/grant.js'
import { backoff, since } from '../shift/retry.js'
import { refuseBudget } from './budget.js'

/** A wish for a lease, before the guards have seen it. */
export interface Request extends Pick<Grant, 'task' | 'role' | 'gathers' | 'cause' | 'repairs' | 'heads' | 'remark'> {
  /** It runs an agent, and not a plain command. */
  session: boolean
}

export type AgentRef = NonNullable<Grant['agent']>

/** The first few starts follow each other at once, and the rest ever more slowly. */
export function refuseFailedStarts(shift: Shift, host: string, id: string, now: number): Refusal | undefined {
  const refused = shift.tasks.get(id)?.refused.get(host)
  // safeguard: cap: refused spawns
  if (!refused || refused.count < limits.refusedSpawns) return undefined
  const rest = backoff(refused.count - limits.refusedSpawns + 1)
  return since(refused.at, now) < rest ? refusal('spawn-refused', refused.reason) : undefined
}

export function refusePaused(shift: Shift, host: string, agent: string, now: number): Refusal | undefined {
  const pause = hostOf(shift, host).pauses.get(agent)
  if (!pause || (pause.until !== null && now >= Date.parse(pause.until))) return undefined
  return refusal('agent-paused', pause.reason)
}

/** Why each agent that is paused on this host is. */
export function pausesOn(shift: Shift, host: string, now: number): Refusal[] {
  return [...hostOf(shift, host).pauses.keys()].flatMap((agent) => refusePaused(shift, host, agent, now) ?? [])
}

/** The caps that every lease is under. Those that never free up come first, so that a refusal names the lasting cause. */
export function refuseCaps(shift: Shift, session: boolean): Refusal | undefined {
  const { maxSessions, maxWorkers } = shift.brief
  // safeguard: cap: max-sessions
  if (session && sessionsOf(shift).length >= maxSessions) {
    return refusal('max-sessions', `max-sessions is ${maxSessions}, and all are used`)
  }
  const [overTokens, overCost] = session ? [tokenBudget, costBudget].map((it) => refuseBudget(shift, it)) : []
  // safeguard: cap: token-budget
  if (overTokens) return overTokens
  // safeguard: cap: cost-budget
  if (overCost) return overCost
  // safeguard: cap: max-workers
  if (busyWorkers(shift) >= maxWorkers) return refusal('max-workers', `max-workers is ${maxWorkers}, and all are busy`)
  return undefined
}

function refuseWork(shift: Shift, host: string, id: string, now: number): Refusal | undefined {
  const record = shift.tasks.get(id)
  if (record && record.deaths >= limits.deathsPerTask) return refusal('died-twice', 'its worker crashed twice')
  const failing = refuseFailedStarts(shift, host, id, now)
  if (failing) return failing
  if (refuseRevoked(shift.revoked, 'dispatch') && !shift.launched.has(id)) {
    return refusal('needs-launch', "the dispatch rule is revoked, so it needs a person's own launch")
  }
  return undefined
}

export function isLeased(shift: Shift, task: string): boolean {
  return liveLeases(shift).some((lease) => lease.task === task)
}

/** Why this lease may not be granted. `agent` is the one it would run, or why there is none; null for a plain command. */
export function refuseLease(
  shift: Shift,
  { request, task, host, agent }: { request: Request; task: Task; host: string; agent: AgentRef | Refusal | null },
  now: number,
): Refusal | undefined {
  const leased = isLeased(shift, task.id) ? refusal('leased', 'a session or a test of it is running') : undefined
  // Hunks give way to that refusal, so it comes last for them: they should not end for a lease that cannot start.
  if (leased && !liveLeases(shift).some((it) => it.task === task.id && it.gathers === 'hunks')) return leased
  return (
    refuseAction(shift, host, now) ??
    refuseScope(shift.brief, task) ??
    // safeguard: a closed issue withdraws its task
    refuseWithdrawn(shift, task) ??
    (request.role === 'work' ? refuseWork(shift, host, task.id, now) : undefined) ??
    (agent && 'code' in agent ? agent : undefined) ??
    refuseCaps(shift, request.session) ??
    (agent && 'name' in agent ? refusePaused(shift, host, agent.name, now) : undefined) ??
    leased
  )
}
