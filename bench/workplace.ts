// A real Mind, code repo and home, for the cases that run the executable as a person or a timer would.

import { equal } from 'node:assert/strict'
import { execFileSync, type SpawnSyncOptions, spawnSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { stringify } from 'yaml'
import { interleave, ratio, scratch } from './measure.js'

export const executable = fileURLToPath(new URL('../bin/shiftledger.js', import.meta.url))

const person = { NAME: 'Bench', EMAIL: 'bench@example.com' }
/** Nothing of the caller's own settings, such as NODE_OPTIONS or a store, reaches what is measured. */
const plainEnv = {
  PATH: process.env.PATH,
  GIT_CONFIG_NOSYSTEM: '1',
  ...Object.fromEntries(
    ['AUTHOR', 'COMMITTER'].flatMap((who) => Object.entries(person).map(([key, text]) => [`GIT_${who}_${key}`, text])),
  ),
}

/** Runs Node to its end. It must succeed. */
export function node(args: string[], options: SpawnSyncOptions = {}): { ms: number; stdout: string } {
  const start = performance.now()
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { env: plainEnv, maxBuffer: 1e8, ...options })
  const ms = performance.now() - start
  equal(status, 0, `${args.join(' ')}: ${stderr}`)
  return { ms, stdout: `${stdout}` }
}

export const bareStart = (): number => node(['-e', '0']).ms

/** Processes are quick and noisy, so they get more rounds. */
export async function compareTimes(rounds: number, ours: () => number, theirs: () => number, against: string) {
  const times = await interleave(3 * rounds, { ours: async () => ours(), theirs: async () => theirs() })
  return ratio(times.ours, times.theirs, against, 'ms')
}

const taskText = (id: string, tier: string, witness = ''): string => `# Mend ${id}

Type: bug
Repos: app
Unattended: ready
Consequence: ${tier}
Review-minutes: 3
Witness: \`${witness}test -e ${id}.txt\`

${'The parser drops the last field when a line ends in a comma. Keep it, and add a test.\n'.repeat(8)}`

function briefText(terms: Record<string, unknown>): string {
  const time = (minutes: number) => new Date(Date.now() + minutes * 60_000).toISOString()
  const lines = Object.entries(terms).map(([key, value]) =>
    Array.isArray(value) ? [`  - ${key}:`, ...value.map((item) => `    - ${item}`)].join('\n') : `  - ${key}: ${value}`,
  )
  const hours = [`- dispatched: ${time(-1)}`, `- review-at: ${time(480)}`]
  return ['# Batch', ...hours, '- brief:', ...lines, ''].join('\n')
}

function commitFiles(path: string, files: Record<string, string>): string {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true })
    writeFileSync(join(path, name), text)
  }
  const steps = ['-c init.defaultBranch=main init --quiet', 'add .', '-c gc.auto=0 commit --quiet --message=Begin']
  for (const step of steps) execFileSync('git', step.split(' '), { cwd: path, env: plainEnv })
  return path
}

export interface Layout {
  tasks?: number
  tier?: string
  terms?: Record<string, unknown>
  /** The repo's settings and files. */
  repo?: Record<string, unknown>
  files?: Record<string, string>
  /** What the worker's and the witness's shell scripts begin with. */
  work?: string
  witness?: string
}

/** The brief `night` names every task, if there is any, unless `terms` says otherwise. */
export function workplace({ tasks = 3, tier = 'judge', terms = {}, repo, files, work = '', witness }: Layout = {}) {
  const root = scratch()
  const script = `${work}echo mended > "$SHIFTLEDGER_TASK.txt"; : > "$SHIFTLEDGER_DONE"`
  const app = commitFiles(join(root, 'app'), { 'README.md': 'An example.\n', ...files })
  const mind = commitFiles(join(root, 'mind'), {
    'shiftledger.yaml': stringify({
      agents: { worker: { command: ['sh', '-c', script] } },
      repos: { app: { path: '../app', ...repo } },
    }),
  })
  const ledgerOf = (slot: string): string => join(root, 'home', slot, 'leases/ledger.jsonl')

  /** `tiers` are by task. Returns the path of its ledger. */
  function addShift(slot: string, tiers: Record<string, string>, keys: Record<string, unknown>): string {
    const drafts = Object.entries(tiers).map(([id, it]) => [`draft/${id}.md`, taskText(id, it, witness)])
    const brief = briefText({ tasks: drafts.map(([path]) => path), ...keys })
    commitFiles(mind, { ...Object.fromEntries(drafts), [`batches/${slot}.md`]: brief })
    return ledgerOf(slot)
  }

  const ids = Array.from({ length: tasks }, (_, index) => `task_${index}`)
  if (tasks > 0) addShift('night', Object.fromEntries(ids.map((id) => [id, tier])), terms)
  const options = { cwd: mind, env: { ...plainEnv, HOME: root, SHIFTLEDGER_HOME: join(root, 'home') } }
  const cli = (...args: string[]) => node([executable, ...args], options)
  return {
    app,
    options,
    ledger: ledgerOf('night'),
    addShift,
    cli,
    json: (...args: string[]) => JSON.parse(cli(...args, '--json').stdout),
  }
}
