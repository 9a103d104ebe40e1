import type { Mind } from '../../adapters/ports/mind.js'
import { registeredMinds } from '../../commands/registry.js'
import type { World } from '../../commands/world.js'
import type { Call } from '../command.js'
import { mindFor } from './mind.js'

/** The automation that the first argument names, by its slug or its manifest's path. */
export function slugNamed(call: Call): string {
  return (call.args[0] ?? '').replace(/^(?:\.\/)?(?:automations\/)?(.+)\.md$/, '$1')
}

export async function subjectOf(call: Call): Promise<{ world: World; mind: Mind; slug: string }> {
  return { world: await call.world(), mind: await mindFor(call), slug: slugNamed(call) }
}

/** Why a schedule would come to nothing. */
export async function timerAdvice(world: World, mind: Mind): Promise<string[]> {
  const isArmed =
    (await registeredMinds(world)).has(mind.root) && (await (await world.timers()).inspect()).kind !== null
  return isArmed
    ? []
    : ['No timer looks after this Mind, so nothing runs by itself. `shiftledger timer install` arms one.']
}
