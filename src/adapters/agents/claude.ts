import { codexSandboxes } from '../../documents/config/permissions.js'
import type { AgentConfig } from '../../documents/config.js'
import { shellWord } from '../../projections/text.js'
import { policedTools } from '../../rules/tools/policy.js'
import { selfCommand } from '../installation.js'
import type { Agent } from '../ports/agents.js'
import { claudeReader } from './claude-reader.js'
import { whyNotLoggedIn } from './login.js'
import { versionOf } from './version.js'

const executable = (config: AgentConfig): string[] => config.command ?? ['claude']

function settings(): string {
  // Claude Code lets the tool run after any status but 2, even when the hook could not start.
  const command = `${selfCommand.map(shellWord).join(' ')} hook pre-tool-use || exit 2`
  return JSON.stringify({
    // A repo's own settings could otherwise turn the hook off.
    disableAllHooks: false,
    hooks: { PreToolUse: [{ matcher: policedTools, hooks: [{ type: 'command', command, timeout: 120 }] }] },
  })
}

export const claude: Agent = {
  command: (config, writable) => [
    ...executable(config),
    ...['-p', '--output-format', 'stream-json', '--verbose'],
    ...['--permission-mode', config.permissions ?? 'auto'],
    ...(config.model ? ['--model', config.model] : []),
    ...(config.effort ? ['--effort', config.effort] : []),
    ...writable.flatMap((folder) => ['--add-dir', folder]),
    ...['--allowedTools', 'Bash(shiftledger report *)', ...config.allowedTools],
    ...['--settings', settings()],
  ],
  refusePermissions: (permissions) =>
    codexSandboxes.includes(permissions)
      ? 'names a sandbox of Codex. For Claude Code, use auto, dontAsk or acceptEdits.'
      : undefined,
  reader: claudeReader,
  version: (config) => versionOf(executable(config), '2.1.358'),
  diagnose: (config) => whyNotLoggedIn(executable(config), ['auth', 'status'], 'Run `claude auth login`.'),
}
