import { join } from 'node:path'
import type { Repo, Stack } from '../../adapters/ports/repos.js'
import type { Confinement, Sandbox } from '../../adapters/ports/sandbox.js'
import { checkoutOf } from '../../adapters/sandbox/confined.js'
import type { AgentConfig, Config } from '../../documents/config.js'
import type { Ports } from '../ports.js'

export interface Place {
  repos: Repo[]
  /** Where its checkouts go. */
  workspace: string
  /** Set while its task is stacked on others. */
  stack?: Stack
  /** Its commit is a candidate, which has all of the base that it is to be judged with. */
  isCandidate?: boolean
  /** It is a worker's, and outlasts the lease. */
  isTasksOwn?: boolean
  /** Its checkout is left for a later lease, if this one ends well. */
  isKept?: boolean
  sandbox?: Sandbox | undefined
}

export function sandboxOf({ home }: Ports, { sandbox }: Config, mind: string): Sandbox | undefined {
  return sandbox && { settings: sandbox, home: home.path, mind }
}

/** A command may write its checkouts or, with none, its workspace. */
export function confinementIn({ repos, workspace, sandbox }: Place): Confinement | undefined {
  const checkouts = repos.map((repo) => checkoutOf(repo, join(workspace, repo.name)))
  return sandbox && { ...sandbox, checkouts, folders: repos.length === 0 ? [workspace] : [] }
}

/** An agent as it runs under a confinement, if there is one, with its state in `folder`. */
export function confineAgent(
  ports: Ports,
  agent: AgentConfig,
  confinement: Confinement | undefined,
  folder: string,
): { config: AgentConfig; confinement: Confinement | undefined } {
  const inside = confinement && ports.agent(agent.kind).confined?.(agent)
  if (!confinement || !inside) return { config: agent, confinement }
  return { config: inside.config, confinement: { ...confinement, agent: { ...inside.needs, folder } } }
}
