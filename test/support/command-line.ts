// The two ways to run a command to its end. Each takes `{ cwd, env, input }` and resolves to `{ code, stdout, stderr }`.
import { execFile } from 'node:child_process'
import { appendFileSync, mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { Writable } from 'node:stream'
import { fileURLToPath } from 'node:url'
import { cleanEnvironment } from '../../src/adapters/environment.js'
import { catalog } from '../../src/cli/catalog/index.js'
import { openRealPorts, runCommandLine } from '../../src/cli/command-line.js'
import { host } from './hosted.js'

export const executable = fileURLToPath(new URL('../../bin/shiftledger.js', import.meta.url))

export const runExecutable = (args, { cwd, env, input = '' }) =>
  new Promise((resolve) => {
    execFile(process.execPath, [executable, ...args], { cwd, env, maxBuffer: 1 << 26 }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    )
      .stdin.on('error', () => undefined)
      .end(input)
  })

const streamTo = (take) =>
  new Writable({
    write(chunk, _encoding, done) {
      take(chunk)
      done()
    },
  })

/** A real supervisor is given its mark as it is started. */
async function openMarkedWorld(home) {
  const ports = await openRealPorts(home)
  await ports.processes.markDescendants()
  return ports
}

/** A world whose supervisors run in this process too. */
async function openHostingWorld(home) {
  const ports = await openRealPorts(home)
  async function supervise(slot, lease, log) {
    mkdirSync(dirname(log), { recursive: true })
    const output = streamTo((chunk) => appendFileSync(log, chunk))
    const env = { ...cleanEnvironment(), SHIFTLEDGER_HOME: ports.home.path, SHIFTLEDGER_STORE: ports.store }
    const main = () => runCommandLine(catalog, ['supervise', lease, `--shift=${slot}`], openMarkedWorld)
    void host(main, { env, stdout: output, stderr: output })
  }
  Object.assign(ports.processes, { supervise })
  return ports
}

/** Node reads these from the real environment, whatever `process.env` says. */
const readByNode = /^(HOME|TMPDIR|TZ|LANG|LC_.*|NODE_.*)$/
let isBusy = false

/**
 * Costs a tenth of a start of the executable, which is still used for a command that runs beside another, and for
 * what the executable's own entry answers. `run` outlasts its supervisors, so it hosts them; a tick's are real.
 */
export async function runInProcess(args, { cwd, env, input }) {
  const names = Object.keys({ ...process.env, ...env }).filter((name) => readByNode.test(name))
  if (
    isBusy ||
    ['hook', 'report', 'briefing'].includes(args[0]) ||
    names.some((name) => env[name] !== process.env[name])
  )
    return runExecutable(args, { cwd, env, input })
  const printed = { stdout: '', stderr: '' }
  const [stdout, stderr] = ['stdout', 'stderr'].map((name) => streamTo((chunk) => (printed[name] += chunk)))
  const main = () => runCommandLine(catalog, args, args[0] === 'run' ? openHostingWorld : openRealPorts)
  const before = process.cwd()
  process.chdir(cwd)
  isBusy = true
  try {
    return { code: await host(main, { env, input, stdout, stderr }), ...printed }
  } finally {
    isBusy = false
    process.chdir(before)
  }
}
