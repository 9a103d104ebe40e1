import type { Grant } from '../../events/lease.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import type { Task } from '../../events/task.js'
import { limits } from '../../limits.js'
import { capsOf, sessionsOf, spentTokens, tokensOf } from '../../projections/shift/counters.js'
import { busyWorkers, hostOf, liveLeases } from '../../projections/shift/lookups.js'
import type { Lease, Shift } from '../../projections/shift/state.js'
import { plural } from '../../text/wording.js'
import { refuseScope } from '../plan/eligibility.js'
import { refuseRevoked } from '../shift/autonomy.js'
import { refuseAction } from '../shift/grant.js'
import { backoff, since } from '../shift/retry.js'

const tokensBeforeAnyMeasure = 200_000
/** Running workers may finish a little over the budget, since ending them would waste what they have spent. */
const runawayFactor = 1.25

/** A session that was cut short, or that only drafted tasks, says little about what a task takes. */
function isTypical({ role, end }: Lease): boolean {
  return end !== null && end.outcome !== 'paused' && end.outcome !== 'interrupted' && role !== 'decompose'
}

/** What a new session reserves: the mean of this shift's finished ones. A mere guess is cut to what is left. */
export function estimateTokens(shift: Shift): number {
  const budget = shift.brief.tokenBudget
  if (budget === null) return 0
  const measured = sessionsOf(shift).flatMap((lease) => (isTypical(lease) && tokensOf(lease)) || [])
  if (measured.length === 0) return Math.min(tokensBeforeAnyMeasure, Math.max(0, budget - (spentTokens(shift) ?? 0)))
  return Math.min(budget, Math.ceil(measured.reduce((sum, tokens) => sum + tokens) / measured.length))
}

export function refuseBudget(shift: Shift): Refusal | undefined {
  const { used, limit } = capsOf(shift).tokens
  if (limit === null) return undefined
  if ((spentTokens(shift) ?? 0) >= limit)
    return refusal('token-budget', `the budget of ${plural(limit, 'token')} is spent`)
  if (used + estimateTokens(shift) <= limit) return undefined
  return refusal('token-budget', `another session would not fit in the budget of ${plural(limit, 'token')}`)
}

export function isRunaway(shift: Shift, unrecorded: number): boolean {
  const budget = shift.brief.tokenBudget
  return budget !== null && (spentTokens(shift) ?? 0) + unrecorded > budget * runawayFactor
}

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
  if (session && capsOf(shift).sessions.used >= maxSessions) {
    return refusal('max-sessions', `max-sessions is ${maxSessions}, and all are used`)
  }
  const overBudget = session ? refuseBudget(shift) : undefined
  // safeguard: cap: token-budget
  if (overBudget) return overBudget
  // safeguard: cap: max-workers
  if (busyWorkers(shift) >= maxWorkers) return refusal('max-workers', `max-workers is ${maxWorkers}, and all are busy`)
  return undefined
}

function refuseWork(shift: Shift, host: string, id: string, now: number): Refusal | undefined {
  const record = shift.tasks.get(id)
  if (record && record.deaths >= limits.deathsPerTask) return refusal('died-twice', 'its worker died twice')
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
  const leased = isLeased(shift, task.id) ? refusal('leased', 'it has a live lease') : undefined
  // Hunks give way to that refusal, so it comes last for them: they should not end for a lease that cannot start.
  if (leased && !liveLeases(shift).some((it) => it.task === task.id && it.gathers === 'hunks')) return leased
  return (
    refuseAction(shift, host, now) ??
    refuseScope(shift.brief, task) ??
    (request.role === 'work' ? refuseWork(shift, host, task.id, now) : undefined) ??
    (agent && 'code' in agent ? agent : undefined) ??
    refuseCaps(shift, request.session) ??
    (agent && 'name' in agent ? refusePaused(shift, host, agent.name, now) : undefined) ??
    leased
  )
}
