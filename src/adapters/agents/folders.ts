import { homedir } from 'node:os'
import { join } from 'node:path'

/** Where each agent keeps the person's settings, instructions, memories and sessions. */
export function agentFolders(env: NodeJS.ProcessEnv): Record<'claude' | 'codex' | 'opencode' | 'gemini', string> {
  return {
    claude: env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'),
    codex: env.CODEX_HOME || join(homedir(), '.codex'),
    opencode: join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode'),
    gemini: join(env.GEMINI_CLI_HOME || homedir(), '.gemini'),
  }
}
