import type { Config } from '../../documents/config.js'
import { admit } from '../../rules/leases/admit.js'
import type { Planned } from '../../rules/plan/facts.js'
import { planTasks } from '../../rules/plan/plan.js'
import { countUnlisted, listedIn, recordPlan } from '../../rules/plan/record.js'
import { agentFor, refOf } from '../sessions/agents.js'
import { launch } from '../sessions/launch.js'
import { survey } from '../shift/survey.js'
import type { Turn } from '../shift/turn.js'
import { suspendOnOtherBranch } from './terms.js'

/**
 * Reads the Mind's tasks, once. The result plans, then leases and spawns all that the caps allow, as often as it is
 * called in this turn.
 */
export async function prepareDispatch(turn: Turn, config: Config): Promise<() => Promise<void>> {
  const { world, journal, claim, tick } = turn
  const { host } = world
  const { facts, answers } = await survey(world, claim, config, await journal.copy((whole) => whole))
  if (await suspendOnOtherBranch(turn)) return async () => undefined
  await turn.decide('watcher', () => answers.map((data) => ({ type: 'blocker.seen', data })))
  const tried = new Set<string>()

  async function grant(plan: Planned[]): Promise<boolean> {
    const lease = world.newId()
    const events = await turn.decide('watcher', (shift, now) => {
      const agents = {
        work: refOf(agentFor(config, shift.brief, 'work')),
        witness: refOf(agentFor(config, shift.brief, 'witness')),
      }
      return admit(shift, { host, tick, lease, plan, earlier: facts.earlier, agents, tried }, now)
    })
    const granted = events.find((event) => event.type === 'lease.granted')?.data
    if (!granted) return false
    if (!(await launch(turn, config, lease))) tried.add(granted.task)
    else if (granted.role === 'work') turn.spawned.push(granted.task)
    return true
  }

  return async () => {
    let plan: Planned[] = []
    await turn.decide('watcher', (shift) => {
      const whole = planTasks(shift, facts)
      plan = listedIn(shift, whole)
      return recordPlan(shift, host, plan, countUnlisted(whole, plan))
    })
    while (await grant(plan));
  }
}
