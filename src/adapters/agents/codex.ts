import { hash } from 'node:crypto'
import type { AgentConfig } from '../../documents/config.js'
import type { Agent } from '../ports/agents.js'
import { run } from '../run.js'
import { credentialsSchema } from './codex-events.js'
import { codexNeeds } from './codex-needs.js'
import { codexReader } from './codex-reader.js'
import { toolHook, versionOf, whyNotLoggedIn } from './program.js'
import { parseLine } from './transcript.js'

const executable = (config: AgentConfig): string[] => config.command ?? ['codex']

/** A brief's `worker-mode` names one of Claude Code's modes. None of them lifts Codex's sandbox. */
function sandbox({ permissions }: AgentConfig): string {
  if (permissions === 'read-only' || permissions === 'plan') return 'read-only'
  return permissions === 'danger-full-access' ? permissions : 'workspace-write'
}

/**
 * Codex skips a hook unless the hash of its definition is trusted. Its flag for lifting that would also run hooks that
 * the person never reviewed, outside the sandbox, so this one alone is trusted.
 */
function hookSettings(config: AgentConfig): string[] {
  const { command, timeout, type } = toolHook(config)
  const definition = { event_name: 'pre_tool_use', hooks: [{ async: false, command, timeout, type }] }
  const trusted = `sha256:${hash('sha256', JSON.stringify(definition))}`
  return [
    'features.hooks=true',
    `hooks.PreToolUse=[{hooks=[{type="${type}",command=${JSON.stringify(command)},timeout=${timeout}}]}]`,
    `hooks.state={"/<session-flags>/config.toml:pre_tool_use:0:0"={trusted_hash="${trusted}"}}`,
  ]
}

function settings(config: AgentConfig): string[] {
  return [
    ...(config.effort ? [`model_reasoning_effort=${JSON.stringify(config.effort)}`] : []),
    ...(config.network === undefined ? [] : [`sandbox_workspace_write.network_access=${config.network}`]),
    // A login shell may reset PATH, and lose `shiftledger` from it.
    'allow_login_shell=false',
    // It would hold its place until the timeout, and nobody would be told why.
    'features.unbounded_connection_retries=false',
    // A session reads no memories, and none are later drawn from it.
    'features.memories=false',
    'memories.generate_memories=false',
    // The sandbox would refuse their hosts, and report that for every session.
    ...(config.isConfined ? ['features.plugins=false', 'analytics.enabled=false'] : []),
    ...hookSettings(config),
  ]
}

/** `login status` knows nothing of a key in the environment or of another provider. Codex's own doctor does. */
async function hasCredentials(config: AgentConfig): Promise<boolean> {
  const { stdout } = await run([...executable(config), 'doctor', '--json'])
  return parseLine(credentialsSchema, stdout) !== undefined
}

export const codex: Agent = {
  command: (config, writable, session) => [
    ...executable(config),
    // A task with no repo runs in a plain folder.
    ...['exec', '--json', '--skip-git-repo-check'],
    ...['--sandbox', sandbox(config)],
    ...(config.model ? ['--model', config.model] : []),
    ...settings(config).flatMap((setting) => ['-c', setting]),
    ...(sandbox(config) === 'workspace-write' ? writable.flatMap((folder) => ['--add-dir', folder]) : []),
    // A resumed thread may not heed `--sandbox`.
    ...(session ? ['-c', `sandbox_mode="${sandbox(config)}"`, 'resume', session] : []),
    '-',
  ],
  reader: codexReader,
  confined(config) {
    const keepsItsOwn =
      config.network === false || config.permissions === 'workspace-write' || sandbox(config) === 'read-only'
    const permissions = keepsItsOwn ? config.permissions : 'danger-full-access'
    return { config: { ...config, permissions, isConfined: true }, needs: codexNeeds(process.env) }
  },
  caveat: (config) =>
    config.network === undefined && sandbox(config) === 'workspace-write'
      ? `Unless your Codex configuration gives its sandbox the network, tests that listen on a port or start a child fail there. Set agents.${config.name}.network to true, or to false if yours do neither.`
      : undefined,
  version: (config) => versionOf(executable(config), '0.177.3'),
  async diagnose(config) {
    const why = await whyNotLoggedIn(executable(config), ['login', 'status'], 'Run `codex login`, or set its API key.')
    return why && !(await hasCredentials(config)) ? why : undefined
  },
}
