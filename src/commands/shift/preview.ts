import type { Config } from '../../documents/config.js'
import type { Brief } from '../../events/brief.js'
import { shiftProjection } from '../../projections/shift/projection.js'
import type { Shift } from '../../projections/shift/state.js'
import type { TaskState } from '../../projections/standing.js'
import { standingsOf } from '../../projections/standing.js'
import type { PlanFacts, Planned } from '../../rules/plan/facts.js'
import { planTasks } from '../../rules/plan/plan.js'
import { dispatchOrder } from '../../rules/plan/record.js'
import type { ShiftRef } from '../handle.js'
import { reachHandle } from '../hosts/roster.js'
import type { World } from '../world.js'
import { survey } from './survey.js'

/** A task that this shift has begun has its state for a code. */
export type Previewed = Omit<Planned, 'code'> & { code: Planned['code'] | TaskState }

interface Preview {
  /** Eligible tasks in dispatch order, then the rest in the order of the plan. */
  plan: Previewed[]
  facts: PlanFacts
}

/** What a tick would plan under this brief, given what its shift has done so far. It changes nothing. */
export async function preview(world: World, ref: ShiftRef, brief: Brief, config: Config): Promise<Preview> {
  const known = await (await reachHandle(world, ref))?.journal.state()
  const shift: Shift = { ...(known ?? shiftProjection.initial()), brief }
  const { facts } = await survey(world, ref, config, shift)
  const plan = planTasks(shift, facts)
  const standings = new Map(standingsOf(shift).map((standing) => [standing.id, standing]))
  const withProgress = (entry: Planned, eligible: boolean): Previewed => {
    const standing = entry.eligible && shift.tasks.has(entry.id) ? standings.get(entry.id) : undefined
    if (!standing) return entry
    return {
      ...entry,
      eligible,
      code: standing.state,
      reason: `${eligible ? 'retry' : standing.state}: ${standing.reason}`,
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
