import type { Mind } from '../../adapters/ports/mind.js'
import type { Liveness } from '../../adapters/ports/processes.js'
import { second } from '../../limits.js'
import type { Run } from '../../projections/automations/state.js'
import { failed } from '../../rules/automations/verdict.js'
import { knownMind } from '../registry.js'
import { endSession } from '../sessions/end-session.js'
import { readSession } from '../sessions/read-session.js'
import { actorOf, type World } from '../world.js'
import { conclude } from './conclude.js'
import { automationsOf } from './journal.js'
import { runFolder } from './runs.js'

const usualKillMs = 10 * second

/** Ends the agent and its descendants. A configuration that does not read must not stand in the way. */
export async function endAgent(world: World, mind: Mind, { process }: Run): Promise<Liveness> {
  const killAfter = await mind.config().then(
    ({ timing }) => timing.kill,
    () => usualKillMs,
  )
  return endSession(world, { supervisor: null, process }, killAfter)
}

export async function isUnsupervised({ processes }: World, { status, supervisor }: Run): Promise<boolean> {
  return status === 'running' && supervisor !== null && (await processes.probe(supervisor)) === 'gone'
}

/** Does what a dead supervisor could not: its agent has lost its timeout, so it is ended, and the run recorded. */
export async function recoverRun(world: World): Promise<void> {
  const seen = await automationsOf(world).copy(({ live }) => live)
  if (!seen || !(await isUnsupervised(world, seen))) return
  // Read after the supervisor was seen gone, so that it holds all that the supervisor ever appended.
  const run = await automationsOf(world).copy(({ live }) => live)
  if (run?.run !== seen.run) return
  const mind = world.mind(run.mind, (await knownMind(world, run.mind)).config)
  const closing = { world, mind, run, actor: actorOf(world, 'dispatcher') }
  if (!run.process) return conclude(closing, failed('its supervisor died before it started'))
  if ((await endAgent(world, mind, run)) === 'unknown') return
  const kind = run.setting?.kind ?? 'command'
  await conclude(closing, await readSession(world, runFolder(world, run.run), kind, 'orphaned'))
}
