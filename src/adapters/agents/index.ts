import type { Agent } from '../ports/agents.js'
import { whyNotRunnable } from '../processes/program.js'
import { acp } from './acp.js'
import { claude } from './claude.js'
import { codex } from './codex.js'
import { emptyTranscript } from './transcript.js'

/** Any program. What it prints is only text: it tells of its tokens and its result through the outbox. */
export const command: Agent = {
  exampleCommand: '[./work.sh]',
  command: (config) => config.command ?? [],
  reader: () => ({ transcript: emptyTranscript }),
  async diagnose(config) {
    const [program] = config.command ?? []
    if (program === undefined) return `agents.${config.name} has no command. Give it one, or a kind.`
    return whyNotRunnable(program, process.cwd())
  },
}

export const agents: Record<string, Agent> = {
  command,
  claude,
  codex,
  acp,
}

/** A ledger may name a kind that this version lacks. What that printed is only text. */
export function agentOfKind(kind: string): Agent {
  return (Object.hasOwn(agents, kind) && agents[kind]) || command
}
