import { hash } from 'node:crypto'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import type * as z from 'zod'
import type { Prices } from '../events/session.js'
import { Failure } from '../failure.js'
import { limits } from '../limits.js'
import { shellWord } from '../text/shell.js'
import type { Kinds } from './config/kinds.js'
import { configSchema } from './config/schema.js'
import { readYaml } from './config/yaml.js'
import { conflictIn, describeProblems, refuseText } from './problem.js'

export type { ChannelConfig } from './config/channels.js'

type Settings = z.output<ReturnType<typeof configSchema>>

export interface AgentConfig {
  /** Its key under `agents`. */
  name: string
  kind: string
  /** For `command` and `acp`, the whole command line. For the others, the executable, when it is not the usual one. */
  command?: string[]
  model?: string
  effort?: string
  /** Claude Code's permission mode, or Codex's sandbox. */
  permissions?: string
  /** Whether commands in Codex's sandbox have the network. Unset, Codex's own configuration decides. */
  network?: boolean
  allowedTools: string[]
  prices?: Prices
  /** The agent that takes its sessions while it is paused. */
  fallback?: string
  /** Take exit 0 as `done`. */
  doneOnExit: boolean
  /** Set as it is started in the sandbox. */
  isConfined?: boolean
}

export interface RepoConfig {
  name: string
  path: string
  forge: string
  /** A Gitea's address, and the variable that holds its token. */
  url?: string
  token_env?: string
  /** Names whose review comments are obeyed, beside those who may write. */
  trust?: string[]
  /** The branch to merge into. By default the remote's HEAD, else main or master, else the branch checked out. */
  base?: string
  method: 'merge' | 'squash'
  /** The template of a commit's message. */
  message?: string
  setup?: string[]
  setup_every_time?: boolean
  copy: string[]
  check?: string[]
  /** Globs, beside each ecosystem's usual names. */
  tests?: string[]
  guarded?: string[]
}

/** The configuration with its defaults filled in and its paths made absolute. */
export interface Config extends Omit<Settings, 'agents' | 'repos'> {
  /** The file's folder, where Heart and notifier commands run. */
  folder: string
  agents: Record<string, AgentConfig>
  /** The kinds of agent that can be run with no configuration. */
  readyAgents: string[]
  repos: RepoConfig[]
}

/** Throws a Failure that lists every problem with its line. */
export function parseConfig(text: string, file: string, kinds: Kinds, mindRoot: string = dirname(file)): Config {
  const refusal = refuseText(text, limits.configBytes, 'Move long commands into scripts.')
  const problem = refusal === undefined ? conflictIn(text) : { line: 1, message: refusal }
  const read = problem ? { problems: [problem] } : readYaml(text, configSchema(kinds))
  if ('problems' in read) {
    throw new Failure('bad-config', describeProblems(file, read.problems), { file, errors: read.problems })
  }
  const readyAgents = Object.keys(kinds.agents).filter((kind) => !kinds.agents[kind]?.exampleCommand)
  return { ...located(read.value, resolve(dirname(file)), resolve(mindRoot)), readyAgents }
}

function located(settings: Settings, folder: string, mindRoot: string): Omit<Config, 'readyAgents'> {
  const { agents, repos, heart, notify, cluster, attention, sandbox, ...rest } = settings
  const locate = <Owner extends object>(owner: Owner): Owner =>
    'command' in owner && Array.isArray(owner.command)
      ? { ...owner, command: commandFrom(folder, owner.command) }
      : owner
  // To git, a colon before any slash makes an address.
  const locateSource = (source: string): string => (/^[^/]+:/.test(source) ? source : pathFrom(folder, source))
  const paths = (list: string[]): string[] => list.map((path) => pathFrom(folder, path))
  return {
    ...rest,
    folder,
    ...(sandbox && { sandbox: { ...sandbox, write: paths(sandbox.write), hide: paths(sandbox.hide) } }),
    agents: Object.fromEntries(
      Object.entries(agents).map(([name, { allowed_tools, done_on_exit, ...agent }]) => [
        name,
        locate({ name, ...agent, allowedTools: allowed_tools, doneOnExit: done_on_exit }),
      ]),
    ),
    repos: Object.entries(repos).map(([name, { path, ...repo }]) => ({
      name,
      path: path === undefined ? resolve(mindRoot, '..', name) : pathFrom(folder, path),
      ...repo,
    })),
    ...(heart && { heart: locate(heart) }),
    notify: notify.map(locate),
    // The words after the program may name files at the far end.
    cluster: { prefix: [...commandFrom(folder, cluster.prefix.slice(0, 1)), ...cluster.prefix.slice(1)] },
    attention: {
      ...attention,
      signals: attention.signals.map(locate),
      reflect: locate(attention.reflect),
      discover: { ...locate(attention.discover), sources: attention.discover.sources.map(locateSource) },
      adapt: locate(attention.adapt),
    },
  }
}

function pathFrom(folder: string, path: string): string {
  return /^~(?:\/|$)/.test(path) ? join(homedir(), path.slice(1)) : resolve(folder, path)
}

/** An agent starts in a worktree, where `./work.js` would mean another file. */
function commandFrom(folder: string, command: string[]): string[] {
  return command.map((word, index) => {
    if (index === 0) return word.includes('/') ? pathFrom(folder, word) : word
    if (!/^(?:\.\.?|~)\//.test(word)) return word
    const isScript = /sh$/.test(command[index - 2] ?? '') && /^-[a-z]*c$/.test(command[index - 1] ?? '')
    if (!isScript) return pathFrom(folder, word)
    return word.startsWith('~') ? word : `${shellWord(folder)}/${word}`
  })
}

/** Changes with what the configuration means, and not with its comments, spellings or key order. */
export function fingerprintOf(config: Config): string {
  const sorted = (_key: string, value: unknown) =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value
  return hash('sha256', JSON.stringify(config, sorted)).slice(0, 16)
}
