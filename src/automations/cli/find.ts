import type { Mind } from '../../adapters/ports/mind.js'
import type { Call } from '../../cli/command.js'
import { mindFor } from '../../cli/find/mind.js'
import type { Ports } from '../../commands/ports.js'
import { registeredMinds } from '../../commands/registry.js'

/** The automation that the first argument names, by its slug or its manifest's path. */
export function slugNamed(call: Call): string {
  return (call.args[0] ?? '').replace(/^(?:\.\/)?(?:automations\/)?(.+)\.md$/, '$1')
}

export async function subjectOf(call: Call): Promise<{ ports: Ports; mind: Mind; slug: string }> {
  return { ports: await call.ports(), mind: await mindFor(call), slug: slugNamed(call) }
}

/** Why a schedule would come to nothing. */
export async function timerAdvice(ports: Ports, mind: Mind): Promise<string[]> {
  const isArmed =
    (await registeredMinds(ports)).has(mind.root) && (await (await ports.timers()).inspect()).kind !== null
  return isArmed
    ? []
    : ['No timer looks after this Mind, so nothing runs by itself. `shiftledger timer install` arms one.']
}
