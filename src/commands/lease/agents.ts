import { assumedPrices } from '../../documents/config/prices.js'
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

type Requests = Pick<Brief, 'workerBackend' | 'workerMode' | 'costBudget'>

function refuseUnpriced({ name, kind }: AgentConfig): Refusal {
  const where = `agents.${name} in shiftledger.yaml`
  const mend = `add \`prices: { input: N, output: N, cache_read: N }\`, in dollars for a million tokens, to ${where}`
  return refusal('unknown-cost', `cost-budget cannot bound the agent ${name} (${kind}), whose cost is unknown: ${mend}`)
}

/** The agent that a shift runs in a role, or why it has none. */
export function agentFor(config: Config, brief: Requests, role: Role | 'review'): AgentConfig | Refusal {
  const own = role === 'witness' ? config.agents.witness : role === 'review' ? config.agents.reviewer : undefined
  const name = brief.workerBackend ?? 'worker'
  const found = own ?? agentNamed(config, name)
  if (!found)
    return refusal('no-agent', `no agent "${name}" is configured: add it under \`agents\` in shiftledger.yaml`)
  const permissions = (own ? undefined : brief.workerMode) ?? found.permissions
  const allowedTools = role === 'decompose' ? [...found.allowedTools, ...readingTools] : found.allowedTools
  const hasBudget = brief.costBudget !== undefined
  const prices = found.prices ?? (hasBudget ? assumedPrices.get(found.kind) : undefined)
  // safeguard: cap: an agent of unknown cost
  if (hasBudget && !prices) return refuseUnpriced(found)
  const agent = { ...found, permissions, allowedTools, ...(prices && { prices }) }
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
export function castOf(config: Config, brief: Requests): (AgentConfig | Refusal)[] {
  const roles = ['work', 'witness', ...(config.agents.reviewer ? (['review'] as const) : [])] as const
  return roles.map((role) => agentFor(config, brief, role))
}

export function refOf(agent: AgentConfig | Refusal): AgentRef | Refusal {
  if ('code' in agent) return agent
  const { name, kind, model = null, doneOnExit, prices } = agent
  return { name, kind, model, doneOnExit, ...(prices && { prices }) }
}
