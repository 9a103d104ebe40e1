import { parseDocument, stringify } from 'yaml'
import type { RepoConfig } from '../config.js'

export type StartingRepo = Pick<RepoConfig, 'name' | 'path' | 'forge' | 'setup' | 'check'>

interface ConfigStart {
  agent: 'claude' | 'codex'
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

const agentSettings = { claude: '{ kind: claude }', codex: '{ kind: codex, network: true }' }

/** A configuration with one more agent, and its comments kept. */
export function withAgent(text: string, name: string, command: string[]): string {
  const document = parseDocument(text)
  if (!document.get('agents')) document.set('agents', document.createNode({}))
  document.setIn(['agents', name], document.createNode({ command }, { flow: true }))
  return document.toString({ lineWidth: 0 })
}

export function configTemplate({ agent: found, worker, repo, sandbox }: ConfigStart): string {
  const agent = worker === 'claude' || worker === 'codex' ? worker : found
  const own = Array.isArray(worker) && `{ command: [${worker.map((word) => JSON.stringify(word)).join(', ')}] }`
  const other = agent === 'claude' ? 'codex' : 'claude'
  return [
    '# Commands are argument lists, and never pass through a shell.',
    '',
    'agents:',
    commented(`  worker: ${own || agentSettings[agent]}`, `or ${agentSettings[other]}, or { command: [./work.sh] }`),
    ...(agent === 'codex' && !own
      ? ["  # Without the network, Codex's sandbox stops tests that listen on a port or start a child."]
      : []),
    commented(
      `  # witness: ${agentSettings[other]}`,
      "checks finished work; by default the worker's agent, in a new session",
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
