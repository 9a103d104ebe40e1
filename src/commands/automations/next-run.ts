import { keyOf } from '../../projections/automations/state.js'
import { isRunnable } from '../../rules/automations/approval.js'
import { grantNext } from '../../rules/automations/fires.js'
import { registeredMinds } from '../registry.js'
import { actorOf, type World } from '../world.js'
import { automationsOf } from './journal.js'
import { passAutomations } from './pass.js'
import { superviseRun } from './supervise.js'
import { survey } from './survey.js'

/**
 * Claims the fire that came due first and runs it, then passes again so that the next need not wait for the timer.
 * Of any number of these started at once, the ledger accepts one.
 */
export async function superviseNext(world: World, signal: AbortSignal): Promise<void> {
  if (await world.home.stopFile()) return
  const minds = new Map([...(await registeredMinds(world))].map(([root, config]) => [root, world.mind(root, config)]))
  // The pass that started this has reported a Mind that cannot be read.
  const surveys = await Promise.all([...minds.values()].map((mind) => survey(world, mind).catch(() => [])))
  const manifests = surveys.flat().filter(isRunnable)
  const claimant = { run: world.newId(), supervisor: await world.processes.self() }
  const [event] = await automationsOf(world).transact(actorOf(world, 'supervisor'), (automations, now) =>
    grantNext(automations, manifests, claimant, now),
  )
  const granted = event?.type === 'run.granted' ? manifests.find((it) => keyOf(it) === keyOf(event.data)) : undefined
  const mind = granted && minds.get(granted.mind)
  if (!granted || !mind) return
  await superviseRun(world, mind, granted, signal)
  if (!signal.aborted) await passAutomations(world)
}
