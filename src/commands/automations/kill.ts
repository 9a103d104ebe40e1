import type { Mind } from '../../adapters/ports/mind.js'
import { Failure } from '../../failure.js'
import { findRun, liveRunOf, type Run, recordOf } from '../../projections/automations/state.js'
import { actorOf, type World } from '../world.js'
import { automationsOf } from './journal.js'
import { endAgent, recoverRun } from './recover.js'
import { findAutomation } from './survey.js'

const lookEvery = 100
/** Looks for a killed run's end, which its supervisor records. */
const looks = 150

/** The run that `killRun` would end or clear. */
export async function killable(world: World, mind: Mind, slug: string): Promise<Run> {
  const ref = { mind: mind.root, slug }
  const run = await automationsOf(world).copy(
    (automations) => liveRunOf(automations, ref) ?? recordOf(automations, ref).orphan,
  )
  if (run) return run
  await findAutomation(world, mind, slug)
  throw new Failure('not-running', `${slug} has no run that is live or orphaned, so there is nothing to kill.`)
}

/** Ends a live run's processes, or clears an orphaned run. Returns the run as it then stands. */
export async function killRun(world: World, mind: Mind, target: Run): Promise<Run> {
  const journal = automationsOf(world)
  const data = { mind: target.mind, slug: target.slug, run: target.run }
  const current = async (): Promise<Run> => (await journal.copy((automations) => findRun(automations, data))) ?? target
  await journal.transact(actorOf(world, 'person'), (automations) => {
    const run = findRun(automations, data)
    return run && !run.killed && ['running', 'orphaned'].includes(run.status) ? [{ type: 'run.killed', data }] : []
  })
  const run = await current()
  if ((await endAgent(world, mind, run)) !== 'gone') {
    throw new Failure(
      'not-ended',
      `Process ${run.process?.pid}, or one that it started, could not be ended. Look for it with ps.`,
    )
  }
  for (let look = 0; look < looks && (await current()).status === 'running'; look++) {
    await recoverRun(world)
    await world.clock.sleep(lookEvery)
  }
  return current()
}
