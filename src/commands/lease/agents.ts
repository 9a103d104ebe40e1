import { fallbackNames } from '../../documents/config/fallbacks.js'
import { assumedPrices } from '../../documents/config/prices.js'
import type { AgentConfig, Config } from '../../documents/config.js'
import { quoted, suggestion } from '../../documents/spelling.js'
import type { Brief } from '../../events/brief.js'
import type { Role } from '../../events/lease.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import type { Task } from '../../events/task.js'
import type { Cast } from '../../rules/lease/choice.js'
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

/** The agent that a shift runs in a role, or why it has none. `chosen` names another than the role's usual one. */
export function agentFor(
  config: Config,
  brief: Requests,
  role: Role | 'review',
  chosen?: string,
): AgentConfig | Refusal {
  const own = role === 'witness' ? config.agents.witness : role === 'review' ? config.agents.reviewer : undefined
  const name = chosen ?? own?.name ?? brief.workerBackend ?? 'worker'
  const found = agentNamed(config, name)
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

function fallbacksFor(config: Config, brief: Requests, role: Role | 'review', name: string): (AgentConfig | Refusal)[] {
  return fallbackNames(config.agents, name).map((fallback) => agentFor(config, brief, role, fallback))
}

/** A task chooses among the configured agents alone, since a worker or an issue may have written it. */
function agentOfTask(config: Config, brief: Requests, written: string): AgentConfig | Refusal {
  const names = Object.keys(config.agents)
  const name = names.find((it) => it === written) ?? names.find((it) => it.toLowerCase() === written.toLowerCase())
  if (name) return agentFor(config, brief, 'work', name)
  const mend = `add it under \`agents\`. ${names.length > 0 ? suggestion(written, names) : ''}`.trimEnd()
  return refusal('no-agent', `its Agent, ${quoted(written)}, is not in shiftledger.yaml: change that line, or ${mend}`)
}

/** Why each agent that one of these tasks names, or a fallback of it, could not run. */
export function unusableAgents(config: Config, brief: Requests, tasks: Task[]): Map<string, Refusal> {
  const unusable = new Map<string, Refusal>()
  for (const name of new Set(tasks.flatMap(({ agent }) => agent ?? []))) {
    const own = agentOfTask(config, brief, name)
    const refused = 'code' in own ? own : fallbacksFor(config, brief, 'work', own.name).find((it) => 'code' in it)
    if (refused) unusable.set(name, refused)
  }
  return unusable
}

/** The agents that a shift would run on its tasks, or why it could not. */
export function castOf(config: Config, brief: Requests): (AgentConfig | Refusal)[] {
  const roles = ['work', 'witness', ...(config.agents.reviewer ? (['review'] as const) : [])] as const
  return roles.flatMap((role) => {
    const own = agentFor(config, brief, role)
    return 'code' in own ? own : [own, ...fallbacksFor(config, brief, role, own.name)]
  })
}

/** The same and those that tasks may name, as the lease rules see them. */
export function castForLeases(config: Config, brief: Requests): Cast {
  return {
    work: refOf(agentFor(config, brief, 'work')),
    witness: refOf(agentFor(config, brief, 'witness')),
    review: refOf(agentFor(config, brief, 'review')),
    named: (name) => refOf(agentOfTask(config, brief, name)),
    fallbacksOf: (name, role) =>
      fallbacksFor(config, brief, role, name)
        .map(refOf)
        .filter((it): it is AgentRef => !('code' in it)),
  }
}

export function refOf(agent: AgentConfig | Refusal): AgentRef | Refusal {
  if ('code' in agent) return agent
  const { name, kind, model = null, doneOnExit, prices } = agent
  return { name, kind, model, doneOnExit, ...(prices && { prices }) }
}
