import type { AgentConfig } from '../../documents/config.js'
import type { Agent } from '../ports/agents.js'
import { codexReader } from './codex-reader.js'
import { whyNotLoggedIn } from './login.js'
import { versionOf } from './version.js'

const executable = (config: AgentConfig): string[] => config.command ?? ['codex']

/** A brief's `worker-mode` names one of Claude Code's modes. None of them lifts Codex's sandbox. */
function sandbox({ permissions }: AgentConfig): string {
  if (permissions === 'read-only' || permissions === 'plan') return 'read-only'
  return permissions === 'danger-full-access' ? permissions : 'workspace-write'
}

export const codex: Agent = {
  command: (config, writable) => [
    ...executable(config),
    // A task with no repo runs in a plain folder.
    ...['exec', '--json', '--skip-git-repo-check'],
    ...['--sandbox', sandbox(config)],
    ...(config.model ? ['--model', config.model] : []),
    ...(config.effort ? ['-c', `model_reasoning_effort=${JSON.stringify(config.effort)}`] : []),
    // A login shell may reset PATH, and lose `shiftledger` from it.
    ...['-c', 'allow_login_shell=false'],
    ...(sandbox(config) === 'workspace-write' ? writable.flatMap((folder) => ['--add-dir', folder]) : []),
    '-',
  ],
  reader: codexReader,
  version: (config) => versionOf(executable(config), '0.177.3'),
  diagnose: (config) => whyNotLoggedIn(executable(config), ['login', 'status'], 'Run `codex login`.'),
}
