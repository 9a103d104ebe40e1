import type { Brief } from '../../events/brief.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { liveLeases } from '../../projections/shift/lookups.js'
import type { Shift } from '../../projections/shift/state.js'
import { reservationsOf } from '../lease/budget.js'
import { type AgentRef, refuseCaps, refusePaused } from '../lease/guards.js'
import { refuseGrant } from '../shift/grant.js'

/** What a decomposition's lease has in place of a task. */
export const goalsTask = '(goals)'

export function refuseGoalless({ goals }: Brief): Refusal | undefined {
  return goals.length === 0 ? refusal('no-goals', 'the brief has no goals. List them under `goals:`') : undefined
}

/** A person asks for it and it yields only drafts, so neither `dispatched` nor a shadow shift holds it back. */
export function refuseDecomposition(shift: Shift, host: string, agent: AgentRef, now: number): Refusal | undefined {
  const refused = refuseGrant(shift, host, now)
  if (refused && refused.code !== 'not-yet') return refused
  if (liveLeases(shift).some(({ task }) => task === goalsTask))
    return refusal('leased', 'the goals are being decomposed already')
  return refuseGoalless(shift.brief) ?? refuseCaps(shift, true) ?? refusePaused(shift, host, agent.name, now)
}

export function grantDecomposition(shift: Shift, host: string, agent: AgentRef, lease: string): NewEvent {
  return {
    type: 'lease.granted',
    data: {
      task: goalsTask,
      lease,
      role: 'decompose',
      cause: 'person',
      host,
      tick: null,
      // A draft harms nothing, so a clean exit is as good as `done`.
      agent: { ...agent, doneOnExit: true },
      ...reservationsOf(shift),
      heads: [],
      remark: null,
    },
  }
}
