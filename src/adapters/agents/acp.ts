import { basename } from 'node:path'
import type { AgentConfig } from '../../documents/config.js'
import { second } from '../../limits.js'
import { selfCommand } from '../installation.js'
import type { Agent } from '../ports/agents.js'
import { whyNotRunnable } from '../processes/program.js'
import { run } from '../run.js'
import { acpNeeds } from './acp-programs.js'
import { acpReader } from './acp-reader.js'
import { summary } from './transcript.js'

/** The argument of `shiftledger acp`. */
export interface AcpPlan extends Pick<AgentConfig, 'model' | 'effort' | 'allowedTools'> {
  command: string[]
  writable: string[]
  /** The session to go on with. */
  session?: string | undefined
}

function clientCommand(verb: 'run' | 'greet', config: AgentConfig, writable: string[], session?: string): string[] {
  const { command = [], model, effort, allowedTools } = config
  const plan: AcpPlan = { command, model, effort, allowedTools, writable, session }
  return [...selfCommand, 'acp', verb, JSON.stringify(plan)]
}

/** Any program that speaks the Agent Client Protocol. Its client is a process of ours, supervised like any agent. */
export const acp: Agent = {
  exampleCommand: '[opencode, acp]',
  command: (config, writable, session) => clientCommand('run', config, writable, session),
  refusePermissions: () =>
    'is only for Claude Code and Codex. Remove it: the hook’s rules answer what an ACP agent asks.',
  reader: acpReader,
  confined: (config) => ({ config, needs: acpNeeds(config, process.env) }),
  async diagnose(config) {
    const [program = ''] = config.command ?? []
    const missing = await whyNotRunnable(program, process.cwd())
    if (missing !== undefined) return missing
    const { stdout, error } = await run(clientCommand('greet', config, []), { timeout: 60 * second })
    if (error === undefined) return undefined
    const mend = `Check that it is logged in, and that agents.${config.name}.command starts its ACP mode.`
    return `${basename(program)} is not ready (${summary(stdout || error)}). ${mend}`
  },
}
