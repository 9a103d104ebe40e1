import type { Config } from '../../documents/config.js'
import type { Brief } from '../../events/brief.js'
import type { Refusal } from '../../events/refusals.js'
import { refusal } from '../../events/refusals.js'
import { hasCode, messageOf } from '../../failure.js'
import { agentFor } from '../sessions/agents.js'
import type { World } from '../world.js'

/** A slot runs once, so it is not spent on a shift whose agent could never start. */
export async function refuseMissingProgram(world: World, config: Config, brief: Brief): Promise<Refusal | undefined> {
  if (brief.shadow) return undefined
  const cast = [agentFor(config, brief, 'work'), agentFor(config, brief, 'witness')]
  for (const agent of new Map(cast.flatMap((it) => ('code' in it ? [] : [[it.name, it] as const]))).values()) {
    try {
      await world.processes.require(world.agent(agent.kind).command(agent, [])[0] ?? '', config.folder)
    } catch (error) {
      if (!hasCode(error, 'no-program')) throw error
      return refusal('no-program', `the agent ${agent.name} cannot start: ${messageOf(error)}`)
    }
  }
  return undefined
}
