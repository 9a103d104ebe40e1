import type { Mind } from '../../adapters/ports/mind.js'
import type { Liveness } from '../../adapters/ports/processes.js'
import { endSession, readSession } from '../../commands/lease/session.js'
import { actorOf, type Ports } from '../../commands/ports.js'
import { knownMind } from '../../commands/registry.js'
import { second } from '../../limits.js'
import type { Run } from '../projections/state.js'
import { failed } from '../rules/verdict.js'
import { conclude } from './conclude.js'
import { automationsOf, runFolder } from './runs.js'

const usualKillMs = 10 * second

/** Ends the agent and its descendants. A configuration that does not read must not stand in the way. */
export async function endAgent(ports: Ports, mind: Mind, { process }: Run): Promise<Liveness> {
  const killAfter = await mind.config().then(
    ({ timing }) => timing.kill,
    () => usualKillMs,
  )
  return endSession(ports, { supervisor: null, process }, killAfter)
}

export async function isUnsupervised({ processes }: Ports, { status, supervisor }: Run): Promise<boolean> {
  return status === 'running' && supervisor !== null && (await processes.probe(supervisor)) === 'gone'
}

/** Does what a dead supervisor could not: its agent has lost its timeout, so it is ended, and the run recorded. */
export async function recoverRun(ports: Ports): Promise<void> {
  const seen = await automationsOf(ports).copy(({ live }) => live)
  if (!seen || !(await isUnsupervised(ports, seen))) return
  // Read after the supervisor was seen gone, so that it holds all that the supervisor ever appended.
  const run = await automationsOf(ports).copy(({ live }) => live)
  if (run?.run !== seen.run) return
  const mind = ports.mind(run.mind, (await knownMind(ports, run.mind)).config)
  const closing = { ports, mind, run, actor: actorOf(ports, 'dispatcher') }
  if (!run.process) return conclude(closing, failed('its supervisor died before it started'))
  if ((await endAgent(ports, mind, run)) === 'unknown') return
  const kind = run.setting?.kind ?? 'command'
  await conclude(closing, await readSession(ports, runFolder(ports, run.run), kind, 'orphaned'))
}
