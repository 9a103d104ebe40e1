import type { AgentVersion } from '../../adapters/ports/agents.js'
import type { AgentConfig } from '../../documents/config.js'
import type { Brief } from '../../events/brief.js'
import { capital } from '../../text/wording.js'
import { castOf } from '../lease/agents.js'
import {
  type Check,
  type CheckGroup,
  check,
  type DoctorContext,
  failed,
  type Outcome,
  ok,
  unless,
  warning,
} from './check.js'

export function wishesOf({ next }: DoctorContext): Pick<Brief, 'workerBackend' | 'workerMode'> {
  return next?.brief ?? { workerBackend: null, workerMode: null }
}

/** Every configured agent, and the one that the next brief's `worker-backend` names. */
export function agentsOf(context: DoctorContext): AgentConfig[] {
  const cast = castOf(context.config, wishesOf(context)).flatMap((agent) => ('code' in agent ? [] : agent))
  return [...new Map([...cast, ...Object.values(context.config.agents)].map((agent) => [agent.name, agent])).values()]
}

function judgeVersion(kind: string, { found, tested, isTested }: AgentVersion): Outcome {
  if (isTested) return ok(`${kind} ${found}; ${tested} was tested`)
  const what = found ? `${kind} is at ${found}` : `${kind} did not tell its version`
  return warning(`${what}, and ${tested} was tested. \`shiftledger doctor --live\` shows whether it works.`)
}

async function checkAgent({ ports, config }: DoctorContext, agent: AgentConfig): Promise<Check[]> {
  const { name, kind, command } = agent
  const answers = kind === 'acp' ? 'answers; `doctor --live` tries its login' : 'can be run'
  const fine = ports.agent(kind).exampleCommand ? `${command?.[0]} ${answers}` : `${kind} is found and logged in`
  const found = await check(`agent ${name}`, async () => unless(await ports.agent(kind).diagnose(agent), fine))
  const version = await ports.agent(kind).version?.(agent)
  const asRun = (config.sandbox && ports.agent(kind).confined?.(agent).config) || agent
  const caveat = ports.agent(kind).caveat?.(asRun)
  const checks = caveat ? [found, { name: `sandbox ${name}`, ...warning(caveat) }] : [found]
  if (!version || (!version.found && found.status === 'failed')) return checks
  return [...checks, { name: `version ${name}`, ...judgeVersion(kind, version) }]
}

export const checkAgents: CheckGroup = async (context) => {
  const refusals = new Set(
    castOf(context.config, wishesOf(context)).flatMap((agent) => ('code' in agent ? agent.reason : [])),
  )
  const agents: Check[] = []
  // In turn, since two may be one program, which sets up its state at its first start.
  for (const agent of agentsOf(context)) agents.push(...(await checkAgent(context, agent)))
  return [...[...refusals].map((reason) => ({ name: 'agents', ...failed(`${capital(reason)}.`) })), ...agents]
}
