import type { Agent } from '../ports/agents.js'
import { claude } from './claude.js'
import { codex } from './codex.js'
import { command } from './command.js'

export const agents: Record<string, Agent> = {
  command,
  claude,
  codex,
}

/** A ledger may name a kind that this version lacks. What that printed is only text. */
export function agentOfKind(kind: string): Agent {
  return (Object.hasOwn(agents, kind) && agents[kind]) || command
}
