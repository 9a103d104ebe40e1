import { parseDocument, stringify } from 'yaml'
import type { RepoConfig } from '../config.js'

export type StartingRepo = Pick<RepoConfig, 'name' | 'path' | 'forge' | 'setup' | 'check'>

/** The programs that are looked for on the PATH. The first that is found becomes the worker. */
export const knownAgents = ['claude', 'codex', 'opencode', 'gemini'] as const
export type KnownAgent = (typeof knownAgents)[number]

/** How those that speak the Agent Client Protocol are made to. */
export const acpCommands = new Map([
  ['opencode', ['opencode', 'acp']],
  ['gemini', ['gemini', '--acp']],
])

interface ConfigStart {
  /** Those on the PATH. */
  found: KnownAgent[]
  /** A kind or a command that the person chose in its place. */
  worker?: string | string[]
  /** The code repo that serves as its own Mind. */
  repo: StartingRepo | undefined
  sandbox?: boolean
}

const scalar = (text: string) => stringify(text, { lineWidth: 0, blockQuote: false }).trimEnd()
const commented = (setting: string, comment: string) => `${setting.padEnd(35)} # ${comment}`

function repoLines({ name, path, forge, setup, check }: StartingRepo): string[] {
  const command = (key: string, words: string[] | undefined, example: string) =>
    words ? `    ${key}: [${words.join(', ')}]` : `    # ${key}: [${example}]`
  const checkComment =
    forge !== 'git'
      ? "runs the old tests; the pull request's checks do the rest"
      : 'must pass before an unattended merge'
  return [
    `  ${scalar(name)}:`,
    commented(`    path: ${scalar(path)}`, 'relative to this file'),
    commented(`    forge: ${forge}`, 'git merges branches; github and gitea open pull requests'),
    commented(command('setup', setup, 'npm, ci'), 'prepares every fresh checkout'),
    commented(command('check', check, 'npm, test'), checkComment),
    commented('    # copy: [.env]', 'untracked files that a fresh checkout needs'),
  ]
}

const exampleRepo = repoLines({
  name: 'app',
  path: '../app',
  forge: 'git',
  setup: ['npm', 'ci'],
  check: ['npm', 'test'],
})

function settingsOf(agent: KnownAgent): string {
  const command = acpCommands.get(agent)
  if (command) return `{ kind: acp, command: [${command.join(', ')}] }`
  return agent === 'codex' ? '{ kind: codex, network: true }' : '{ kind: claude }'
}

const acpAgentOf = (command: string[]): KnownAgent | undefined =>
  knownAgents.find((agent) => acpCommands.get(agent)?.join(' ') === command.join(' '))

/** A configuration with one more agent, and its comments kept. */
export function withAgent(text: string, name: string, command: string[]): string {
  const document = parseDocument(text)
  if (!document.get('agents')) document.set('agents', document.createNode({}))
  document.setIn(
    ['agents', name],
    document.createNode({ ...(acpAgentOf(command) && { kind: 'acp' }), command }, { flow: true }),
  )
  return document.toString({ lineWidth: 0 })
}

export function configTemplate({ found, worker, repo, sandbox }: ConfigStart): string {
  const chosen = Array.isArray(worker) ? acpAgentOf(worker) : knownAgents.find((known) => known === worker)
  const agent = chosen ?? found[0] ?? 'claude'
  const own =
    Array.isArray(worker) && !chosen && `{ command: [${worker.map((word) => JSON.stringify(word)).join(', ')}] }`
  const other = agent === 'claude' ? 'codex' : 'claude'
  return [
    '# Commands are argument lists, and never pass through a shell.',
    '',
    'agents:',
    commented(`  worker: ${own || settingsOf(agent)}`, `or ${settingsOf(other)}, or { command: [./work.sh] }`),
    ...(agent === 'codex' && !own
      ? ["  # Without the network, Codex's sandbox stops tests that listen on a port or start a child."]
      : []),
    commented(
      `  # witness: ${settingsOf(other)}`,
      "checks finished work; by default the worker's agent, in a new session",
    ),
    ...found
      .filter((name) => own || name !== agent)
      .map((name) =>
        commented(`  # ${name}: ${settingsOf(name)}`, `found too: for \`Agent: ${name}\`, or as a fallback`),
      ),
    '',
    'repos:',
    ...(repo ? repoLines(repo) : exampleRepo.map((line) => `  # ${line.slice(2)}`)),
    '',
    commented('delete_merged_branches: yes', 'when a shift closes, here and on the remote'),
    commented(`${sandbox ? '' : '# '}sandbox: on`, 'or { network: [], write: [], hide: [], env: [] }, to add to it'),
    commented('# mind: { branch: shifts }', 'where ledgers and digests are committed, if main is protected'),
    commented('# notify: [desktop]', 'or { ntfy: URL }, { webhook: URL }, { command: [./notify.sh] }'),
    '# timing: { grace: 2m, timeout: 90m, stall: 20m, late: 45m, kill: 10s }',
    '',
  ].join('\n')
}
