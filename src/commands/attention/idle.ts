import { refusal } from '../../events/refusals.js'
import { openClaimOf } from '../../projections/home/registry.js'
import { registryOf } from '../registry.js'
import { adaptStep } from './adapt.js'
import { type ChainOptions, type ChainResult, runChain, skipped } from './chain.js'
import type { Scene } from './desk.js'
import { discoverStep } from './discover.js'
import { reflectStep } from './reflect.js'
import { endedSessions } from './sessions.js'
import { reportOf, type Step } from './step.js'

function stepsOf(scene: Scene): Step[] {
  const { world, mind, settings } = scene
  return [
    reflectStep(scene, () => endedSessions(world, mind), settings.reflect.sessions),
    discoverStep(scene),
    adaptStep(scene),
  ]
}

/** Reflects, discovers and adapts. It proposes, and adopts nothing. */
export async function idle(scene: Scene, options: ChainOptions): Promise<ChainResult> {
  const running = openClaimOf(await registryOf(scene.world).state(), scene.mind.root)
  if (running && !options.force)
    return skipped('idle', refusal('shift-open', `the shift ${running.slot} is open`), options)
  return runChain(scene, 'idle', stepsOf(scene), options)
}

/** Whether any step has something to work on. */
export async function hasIdleWork(scene: Scene): Promise<boolean> {
  const reports = await Promise.all(stepsOf(scene).map((step) => reportOf(step, true)))
  return reports.some(({ outcome }) => outcome === 'ran' || outcome === 'failed')
}
