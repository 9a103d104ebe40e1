import type { AgentConfig } from '../../documents/config.js'
import { shellWord } from '../../projections/text.js'
import { selfCommand } from '../installation.js'

/** The PreToolUse hook, which Claude Code and Codex describe alike. */
export function toolHook({ allowedTools }: AgentConfig): { command: string; timeout: number; type: 'command' } {
  const names = allowedTools.map((rule) => rule.replace(/\(.*/s, '')).join(',')
  const hook = [...selfCommand, 'hook', 'pre-tool-use'].map(shellWord).join(' ')
  // Both let the tool run after any status but 2, and Codex also when no reason is given.
  const failure = `{ [ $? = 2 ] || echo 'shiftledger: its hook failed, so the call is refused.' >&2; exit 2; }`
  return {
    command: `SHIFTLEDGER_ALLOWED_TOOLS=${shellWord(names)} ${hook} || ${failure}`,
    timeout: 120,
    type: 'command',
  }
}
