import { stringify } from 'yaml'
import type { RepoConfig } from '../config.js'

export type StartingRepo = Pick<RepoConfig, 'name' | 'path' | 'forge' | 'setup' | 'check'>

interface ConfigStart {
  agent: 'claude' | 'codex'
  /** The code repo that serves as its own Mind. */
  repo: StartingRepo | undefined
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

export function configTemplate({ agent, repo }: ConfigStart): string {
  const other = agent === 'claude' ? 'codex' : 'claude'
  return [
    '# Commands are argument lists, and never pass through a shell.',
    '',
    'agents:',
    commented(`  worker: ${agentSettings[agent]}`, `or ${agentSettings[other]}, or { command: [./work.sh] }`),
    ...(agent === 'codex'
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
    commented('# mind: { branch: shifts }', 'where ledgers and digests are committed, if main is protected'),
    commented('# notify: [desktop]', 'or { ntfy: URL }, { webhook: URL }, { command: [./notify.sh] }'),
    '# timing: { grace: 2m, timeout: 90m, stall: 20m, late: 45m, kill: 10s }',
    '',
  ].join('\n')
}
