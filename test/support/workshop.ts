// A real Mind, a real code repo and a home in a scratch folder, driven through the command line.
import { spawn } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { stringify } from 'yaml'
import { executable, runExecutable, runInProcess } from './command-line.js'
import { addRemote, makeRepo, writeFiles } from './git.js'
import { scratch } from './scratch.js'

export { executable }
export const inMinutes = (minutes) => new Date(Date.now() + minutes * 60_000).toISOString()

/** Bodies of the worker's shell script. `$GATES` is a folder in which `open(name)` makes a file. */
export const scripts = {
  done: 'touch "$SHIFTLEDGER_DONE"',
  change: 'echo fixed > "$SHIFTLEDGER_TASK.txt"; touch "$SHIFTLEDGER_DONE"',
  /** Goes on once `open(TASK)` is called. It gives up when the scratch folder goes. */
  wait: 'while [ ! -e "$GATES/$SHIFTLEDGER_TASK" ]; do [ -d "$GATES" ] || exit 1; sleep 0.05; done',
}

export function taskText(id, header = {}) {
  return `# Task ${id}\n\n${Object.entries(header)
    .map(([key, value]) => `${key}: ${value}\n`)
    .join('')}\nDo ${id}.\n`
}

export function briefText({
  dispatched = inMinutes(-1),
  'review-at': reviewAt = inMinutes(60),
  issue,
  packet,
  tasks = [],
  ...keys
}) {
  const bullets = (fields, indent) =>
    Object.entries(fields)
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) =>
        Array.isArray(value)
          ? `${indent}- ${key}:\n${value.map((item) => `${indent}  - ${item}\n`).join('')}`
          : `${indent}- ${key}: ${value}\n`,
      )
      .join('')
  const named = tasks.map((id) => `draft/${id}.md`)
  return `# Batch\n${bullets({ dispatched, 'review-at': reviewAt, issue, packet }, '')}- brief:\n${bullets({ tasks: named, ...keys }, '  ')}`
}

export function isRunning(pid) {
  try {
    process.kill(pid, 0)
    return !existsSync(`/proc/${pid}/stat`) || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

/**
 * `tasks` maps ids to their header lines, and all are named in the brief `night` unless `brief.tasks` says otherwise.
 * `worker` is a shell script. `config` and `repo` are merged into shiftledger.yaml and its repo `app`.
 * `realProcesses` makes `cli` start the executable, as a test must that kills or inspects a command or its supervisors.
 */
export function workshop({
  tasks = { a: {} },
  brief = {},
  worker = scripts.change,
  config = {},
  repo = {},
  remotes = false,
  env = {},
  home: givenHome = undefined,
  realProcesses = worker.includes('PPID'),
} = {}) {
  const root = scratch()
  const [home, gates] = [givenHome ?? join(root, 'home'), join(root, 'gates')]
  const times = { dispatched: inMinutes(-1), 'review-at': inMinutes(60) }
  const settings = (more = {}) =>
    stringify({
      agents: { worker: { command: [join(root, 'worker.sh')] } },
      repos: { app: { path: '../app', ...repo } },
      ...config,
      timing: { grace: '0s', kill: '1s', ...config.timing },
      ...more,
    })
  const record = (more = {}) => briefText({ ...times, tasks: Object.keys(tasks), ...brief, ...more })
  const app = makeRepo(undefined, join(root, 'app'))
  const drafts = Object.entries(tasks).map(([id, header]) => [`draft/${id}.md`, taskText(id, header)])
  const mind = makeRepo(
    { ...Object.fromEntries(drafts), 'shiftledger.yaml': settings(), 'batches/night.md': record() },
    join(root, 'mind'),
  )
  const environment = () => ({ ...process.env, SHIFTLEDGER_HOME: home, GATES: gates, ...env })
  const ledger = (slot = 'night') => join(home, slot, 'leases', 'ledger.jsonl')

  const shop = {
    root,
    home,
    app,
    mind,
    appRemote: remotes ? addRemote(app) : undefined,
    mindRemote: remotes ? addRemote(mind) : undefined,
    ledger,
    environment,
    setWorker: (script) => writeFileSync(join(root, 'worker.sh'), `#!/bin/sh\n${script}\n`, { mode: 0o755 }),
    setConfig: (more) => writeFiles(mind, { 'shiftledger.yaml': settings(more) }),
    setBrief: (more, slot = 'night') => writeFiles(mind, { [`batches/${slot}.md`]: record(more) }),
    open: (name) => writeFiles(gates, { [name]: '' }),
    /** Runs a command in the Mind, to its end. */
    cli: (...args) => shop.piped('', ...args),
    /** The same, with a text on its standard input. */
    piped: (input, ...args) =>
      (realProcesses ? runExecutable : runInProcess)(args, { cwd: mind, env: environment(), input }),
    /** The `--json` output of a command, whatever its exit status. */
    json: async (...args) => JSON.parse((await shop.cli(...args, '--json')).stdout),
    /** Starts the executable in the background. It is ended with the test. */
    start(...args) {
      const child = spawn(process.execPath, [executable, ...args], { cwd: mind, env: environment() })
      const output = { stdout: '', stderr: '' }
      for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (output[name] += chunk))
      onTestFinished(() => void child.kill('SIGKILL'))
      return {
        child,
        output,
        ended: new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output }))),
      }
    },
    /** The whole lines of a shift's ledger, of one type or of all. */
    events(type, slot) {
      const lines = existsSync(ledger(slot)) ? readFileSync(ledger(slot), 'utf8').split('\n').slice(0, -1) : []
      return lines.map((line) => JSON.parse(line)).filter((event) => !type || event.type === type)
    },
    data: (type, slot) => shop.events(type, slot).map(({ data }) => data),
    /** Waits until the ledger has this many events of a type, and returns their data. */
    async until(type, count = 1, slot = 'night') {
      await expect
        .poll(() => shop.events(type, slot).length, { message: `waiting for ${type}` })
        .toBeGreaterThanOrEqual(count)
      return shop.data(type, slot)
    },
    /** Each task's state, by id. */
    states: async (slot = 'night') =>
      Object.fromEntries((await shop.json('status', slot)).tasks.map(({ id, state }) => [id, state])),
  }
  shop.setWorker(worker)
  writeFiles(gates, { '.keep': '' })
  onTestFinished(async () => {
    const isLive = shop.events('lease.granted').length > shop.events('lease.reaped').length
    if (isLive) await shop.cli('stop', '--all', '--kill')
  })
  return shop
}
