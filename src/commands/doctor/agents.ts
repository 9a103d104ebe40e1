import type { AgentVersion } from '../../adapters/ports/agents.js'
import type { AgentConfig } from '../../documents/config.js'
import type { Brief } from '../../events/brief.js'
import type { Refusal } from '../../events/refusals.js'
import { capital } from '../../projections/text.js'
import { agentFor } from '../sessions/agents.js'
import { type Check, check, type Family, failed, type Night, type Outcome, ok, unless, warning } from './check.js'

export function wishesOf({ next }: Night): Pick<Brief, 'workerBackend' | 'workerMode'> {
  return next?.brief ?? { workerBackend: null, workerMode: null }
}

function castOf(night: Night): (AgentConfig | Refusal)[] {
  return (['work', 'witness'] as const).map((role) => agentFor(night.config, wishesOf(night), role))
}

/** Every configured agent, and the one that the next brief's `worker-backend` names. */
export function agentsOf(night: Night): AgentConfig[] {
  const cast = castOf(night).flatMap((agent) => ('code' in agent ? [] : agent))
  return [...new Map([...cast, ...Object.values(night.config.agents)].map((agent) => [agent.name, agent])).values()]
}

function judgeVersion(kind: string, { found, tested, isTested }: AgentVersion): Outcome {
  if (isTested) return ok(`${kind} ${found}; ${tested} was tested`)
  const what = found ? `${kind} is at ${found}` : `${kind} did not tell its version`
  return warning(`${what}, and ${tested} was tested. \`shiftledger doctor --live\` shows whether it works.`)
}

async function checkAgent({ world }: Night, agent: AgentConfig): Promise<Check[]> {
  const { name, kind, command } = agent
  const fine = kind === 'command' ? `${command?.[0]} can be run` : `${kind} is found and logged in`
  const found = await check(`agent ${name}`, async () => unless(await world.agent(kind).diagnose(agent), fine))
  const version = await world.agent(kind).version?.(agent)
  const caveat = world.agent(kind).caveat?.(agent)
  const checks = caveat ? [found, { name: `sandbox ${name}`, ...warning(caveat) }] : [found]
  if (!version || (!version.found && found.status === 'failed')) return checks
  return [...checks, { name: `version ${name}`, ...judgeVersion(kind, version) }]
}

export const checkAgents: Family = async (night) => {
  const refusals = new Set(castOf(night).flatMap((agent) => ('code' in agent ? agent.reason : [])))
  const agents = await Promise.all(agentsOf(night).map((agent) => checkAgent(night, agent)))
  return [...[...refusals].map((reason) => ({ name: 'agents', ...failed(`${capital(reason)}.`) })), ...agents.flat()]
}
