import { messageOf } from '../../failure.js'
import { openClaimOf } from '../../projections/home/registry.js'
import { registeredMinds, registryOf } from '../registry.js'
import type { World } from '../world.js'
import { detachChain, guardFor } from './chain.js'
import { deskNow, sceneAt } from './desk.js'
import { hasIdleWork } from './idle.js'

async function startIfDue(world: World, root: string, config: string | null): Promise<void> {
  if (openClaimOf(await registryOf(world).state(), root)) return
  const scene = await sceneAt(world, root, config)
  const refuse = await guardFor(scene, 'idle', false)
  if (refuse(await deskNow(world, scene.mind), world.clock.now())) return
  if (!(await hasIdleWork(scene))) return
  await detachChain(world, ['idle'], { mind: root, config })
}

/** Starts `idle`, detached, for each Mind where it is due and has work, so that a pass with none grows no ledger. */
export async function startIdleChains(world: World): Promise<void> {
  for (const [root, config] of await registeredMinds(world)) {
    await startIfDue(world, root, config).catch((error) =>
      world.warn(`The idle chain of ${root} was not started: ${messageOf(error)}`),
    )
  }
}
