import type { Refusal } from '../../events/refusals.js'
import type { Task } from '../../events/task.js'
import { hostOf } from '../../projections/shift/lookups.js'
import type { Shift } from '../../projections/shift/state.js'
import { type AgentRef, type Request, refusePaused } from './guards.js'

/** The agents that a host could run, or why it could not. */
export interface Cast extends Record<'work' | 'witness' | 'review', AgentRef | Refusal> {
  /** As the worker of a task whose `Agent` names it. */
  named?(name: string): AgentRef | Refusal
  /** An agent's fallback, then that one's, and so on. */
  fallbacksOf?(name: string, role: 'work' | 'witness' | 'review'): AgentRef[]
}

/** The name in a task's `Agent`. To a shift that opened under the first policy, that line is prose. */
export function agentAskedBy({ openedAt, policy }: Shift, task: Task): string | undefined {
  return openedAt && policy < 2 ? undefined : task.agent
}

/** Who runs a session. When an agent and all its fallbacks are paused, it is the one that will be back first. */
export function chooseAgent(
  shift: Shift,
  cast: Cast,
  { request, task, host }: { request: Request; task: Task; host: string },
  now: number,
): AgentRef | Refusal {
  const role = request.role === 'work' ? 'work' : request.gathers ? 'review' : 'witness'
  // A task does not choose its own judges.
  const asked = role === 'work' ? agentAskedBy(shift, task) : undefined
  const own = (asked && cast.named?.(asked)) || cast[role]
  if ('code' in own || shift.policy < 2) return own
  // safeguard: a fallback only while its agent is paused
  if (!refusePaused(shift, host, own.name, now)) return own
  const fallbacks = (cast.fallbacksOf?.(own.name, role) ?? []).map((it) => ({ ...it, insteadOf: own.name }))
  const backAt = ({ name }: AgentRef): number => {
    if (!refusePaused(shift, host, name, now)) return now
    const until = hostOf(shift, host).pauses.get(name)?.until
    return until ? Date.parse(until) : Number.POSITIVE_INFINITY
  }
  return fallbacks.reduce<AgentRef>((first, next) => (backAt(next) < backAt(first) ? next : first), own)
}
