import type { Config } from '../../documents/config.js'
import type { Brief } from '../../events/brief.js'
import { shiftProjection } from '../../projections/shift/fold.js'
import { standingsOf } from '../../projections/shift/standing.js'
import type { Shift } from '../../projections/shift/state.js'
import type { TaskState } from '../../projections/shift/task-status.js'
import type { PlanFacts, Planned } from '../../rules/plan/eligibility.js'
import { dispatchOrder, planTasks } from '../../rules/plan/plan.js'
import { reachContext } from '../hosts/roster.js'
import type { Ports } from '../ports.js'
import type { ShiftRef } from '../shift/context.js'
import { gatherPlanFacts } from './facts.js'

/** A task that this shift has begun has its state for a code. */
export type Previewed = Omit<Planned, 'code'> & { code: Planned['code'] | TaskState }

interface Preview {
  /** Eligible tasks in dispatch order, then the rest in the order of the plan. */
  plan: Previewed[]
  facts: PlanFacts
}

/** What a tick would plan under this brief, given what its shift has done so far. It changes nothing. */
export async function preview(ports: Ports, ref: ShiftRef, brief: Brief, config: Config): Promise<Preview> {
  const known = await (await reachContext(ports, ref))?.journal.copy((whole) => whole)
  const shift: Shift = { ...(known ?? shiftProjection.initial()), brief }
  const { facts } = await gatherPlanFacts(ports, ref, config, shift)
  const plan = planTasks(shift, facts)
  const statuses = new Map(standingsOf(shift).map((taskStatus) => [taskStatus.id, taskStatus]))
  const withProgress = (entry: Planned, eligible: boolean): Previewed => {
    const taskStatus = entry.eligible && shift.tasks.has(entry.id) ? statuses.get(entry.id) : undefined
    if (!taskStatus) return entry
    return {
      ...entry,
      eligible,
      code: taskStatus.state,
      reason: `${eligible ? 'retry' : taskStatus.standing}: ${taskStatus.reason}`,
    }
  }
  const queued = new Set(dispatchOrder(shift, plan))
  const rest = plan.filter((entry) => !queued.has(entry))
  return {
    facts,
    plan: [
      ...[...queued].map((entry) => withProgress(entry, true)),
      ...rest.map((entry) => withProgress(entry, false)),
    ],
  }
}
