import type { Mind } from '../../adapters/ports/mind.js'
import { actorOf, type Ports } from '../../commands/ports.js'
import { Failure } from '../../failure.js'
import { findRun, liveRunOf, type Run, recordOf } from '../projections/state.js'
import { findAutomation } from './manifests.js'
import { endAgent, recoverRun } from './recover.js'
import { automationsOf } from './runs.js'

const pollEvery = 100
/** Looks for a killed run's end, which its supervisor records. */
const looks = 150

/** The run that `killRun` would end or clear. */
export async function killable(ports: Ports, mind: Mind, slug: string): Promise<Run> {
  const ref = { mind: mind.root, slug }
  const run = await automationsOf(ports).copy(
    (automations) => liveRunOf(automations, ref) ?? recordOf(automations, ref).orphan,
  )
  if (run) return run
  await findAutomation(ports, mind, slug)
  throw new Failure('not-running', `${slug} has no run that is live or orphaned, so there is nothing to kill.`)
}

/** Ends a live run's processes, or clears an orphaned run. Returns the run as it then stands. */
export async function killRun(ports: Ports, mind: Mind, target: Run): Promise<Run> {
  const journal = automationsOf(ports)
  const data = { mind: target.mind, slug: target.slug, run: target.run }
  const current = async (): Promise<Run> => (await journal.copy((automations) => findRun(automations, data))) ?? target
  await journal.transact(actorOf(ports, 'person'), (automations) => {
    const run = findRun(automations, data)
    return run && !run.killed && ['running', 'orphaned'].includes(run.status) ? [{ type: 'run.killed', data }] : []
  })
  const run = await current()
  if ((await endAgent(ports, mind, run)) !== 'gone') {
    throw new Failure(
      'not-ended',
      `Process ${run.process?.pid}, or one that it started, could not be ended. Look for it with ps.`,
    )
  }
  for (let look = 0; look < looks && (await current()).status === 'running'; look++) {
    await recoverRun(ports)
    await ports.clock.sleep(pollEvery)
  }
  return current()
}
