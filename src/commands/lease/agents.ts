import type { AgentConfig, Config } from '../../documents/config.js'
import type { Brief } from '../../events/brief.js'
import type { Role } from '../../events/lease.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import type { AgentRef } from '../../rules/lease/guards.js'

export function isUnguarded(permissions: string | undefined): boolean {
  return permissions === 'bypassPermissions' || permissions === 'danger-full-access'
}

/** A decomposition starts in an empty folder, and all that it must read lies outside. */
const readingTools = ['Read', 'Grep', 'Glob']

/** A configured agent by its name, else by its kind. */
export function agentNamed({ agents, readyAgents }: Config, name: string): AgentConfig | undefined {
  const all = [agents.worker ?? [], Object.values(agents)].flat()
  const found = all.find((agent) => agent.name === name) ?? all.find((agent) => agent.kind === name)
  if (found || !readyAgents.includes(name)) return found
  return { name, kind: name, allowedTools: [], doneOnExit: false }
}

/** The agent that a shift runs in a role, or why it has none. */
export function agentFor(
  config: Config,
  brief: Pick<Brief, 'workerBackend' | 'workerMode'>,
  role: Role | 'review',
): AgentConfig | Refusal {
  const own = role === 'witness' ? config.agents.witness : role === 'review' ? config.agents.reviewer : undefined
  const name = brief.workerBackend ?? 'worker'
  const found = own ?? agentNamed(config, name)
  if (!found)
    return refusal('no-agent', `no agent "${name}" is configured: add it under \`agents\` in shiftledger.yaml`)
  const permissions = (own ? undefined : brief.workerMode) ?? found.permissions
  const allowedTools = role === 'decompose' ? [...found.allowedTools, ...readingTools] : found.allowedTools
  const agent = { ...found, permissions, allowedTools }
  const isMute = permissions === 'read-only' || permissions === 'plan'
  if (isMute && agent.kind !== 'command') {
    return refusal(
      'mute-agent',
      `the agent ${agent.name} has permissions: ${permissions}, so it could not write its reports: remove that line`,
    )
  }
  if (!isUnguarded(agent.permissions)) return agent
  return refusal(
    'unguarded-agent',
    `the agent ${agent.name} has ${agent.permissions}, which no shift may use: remove that line`,
  )
}

/** The agents that a shift would run on its tasks, or why it could not. */
export function castOf(config: Config, brief: Pick<Brief, 'workerBackend' | 'workerMode'>): (AgentConfig | Refusal)[] {
  const roles = ['work', 'witness', ...(config.agents.reviewer ? (['review'] as const) : [])] as const
  return roles.map((role) => agentFor(config, brief, role))
}

export function refOf(agent: AgentConfig | Refusal): AgentRef | Refusal {
  if ('code' in agent) return agent
  return { name: agent.name, kind: agent.kind, model: agent.model ?? null, doneOnExit: agent.doneOnExit }
}
