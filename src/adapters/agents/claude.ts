import { codexSandboxes } from '../../documents/config/kinds.js'
import type { AgentConfig } from '../../documents/config.js'
import type { Agent } from '../ports/agents.js'
import { claudeNeeds } from './claude-needs.js'
import { claudeReader } from './claude-reader.js'
import { toolHook, versionOf, whyNotLoggedIn } from './program.js'

const executable = (config: AgentConfig): string[] => config.command ?? ['claude']

function settings(config: AgentConfig): string {
  return JSON.stringify({
    // A repo's own settings could otherwise turn the hook off.
    disableAllHooks: false,
    hooks: { PreToolUse: [{ hooks: [toolHook(config)] }] },
    // All worktrees of a repo share one memory, so a witness and the person would read what a worker wrote.
    env: { CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1' },
  })
}

export const claude: Agent = {
  command: (config, writable, session) => [
    ...executable(config),
    ...['-p', '--output-format', 'stream-json', '--verbose'],
    ...(session ? ['--resume', session] : []),
    ...['--permission-mode', config.permissions ?? 'auto'],
    ...(config.model ? ['--model', config.model] : []),
    ...(config.effort ? ['--effort', config.effort] : []),
    ...writable.flatMap((folder) => ['--add-dir', folder]),
    ...['--allowedTools', 'Bash(shiftledger report *)', ...config.allowedTools],
    ...['--settings', settings(config)],
  ],
  refusePermissions: (permissions) =>
    codexSandboxes.includes(permissions)
      ? 'names a sandbox of Codex. For Claude Code, use auto, dontAsk or acceptEdits.'
      : undefined,
  reader: claudeReader,
  confined: (config) => ({
    config: { ...config, permissions: config.permissions ?? 'bypassPermissions' },
    needs: claudeNeeds(process.env),
  }),
  version: (config) => versionOf(executable(config), '2.1.358'),
  diagnose: (config) => whyNotLoggedIn(executable(config), ['auth', 'status'], 'Run `claude auth login`.'),
}
