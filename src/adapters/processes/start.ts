import { type ChildProcess, spawn } from 'node:child_process'
import { hash } from 'node:crypto'
import { once } from 'node:events'
import { closeSync, existsSync, openSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import type { Writable } from 'node:stream'
import writeFileAtomic from 'write-file-atomic'
import type { ProcessId } from '../../events/values.js'
import { Failure, messageOf } from '../../failure.js'
import { shellWord } from '../../text/shell.js'
import { cleanEnvironment } from '../environment.js'
import { makeFolder } from '../home/folders.js'
import { reportingEnv } from '../home/service.js'
import { selfCommand } from '../installation.js'
import type { Gated, Launch } from '../ports/processes.js'
import { type Ancestor, endFamily, markOf, signal, takeMark } from './family.js'
import { identify, type ProcessTable, systemTable } from './table.js'

/** A folder whose `shiftledger` starts this installation. Installations that share a home get one each. */
export async function shimFolder(home: string): Promise<string> {
  const script = `#!/bin/sh\nexec ${selfCommand.map(shellWord).join(' ')} "$@"\n`
  const folder = join(home, '_bin', hash('sha256', script).slice(0, 8))
  const shim = join(folder, 'shiftledger')
  if (!existsSync(shim)) {
    await makeFolder(home, folder)
    await writeFileAtomic(shim, script, { mode: 0o700 })
  }
  return folder
}

/** The pipe closes when its other end dies, which fails the `read`. `exec` keeps the pid and the start time. */
const gateScript = `read -r mark <&3 || exit 125; ${takeMark}; exec "$@" 3<&-`

type OpenFile = (path: string, flags: 'r' | 'a') => number
type Inheritance = { env: NodeJS.ProcessEnv; stdio: (number | 'ignore')[] }

interface Held extends Pick<Gated, 'open' | 'exited'> {
  ancestor: Ancestor
}

/** Starts a program in a session of its own. The files that `describe` opens are the child's alone afterwards. */
async function spawnGate(
  command: string[],
  cwd: string,
  describe: (open: OpenFile) => Inheritance,
): Promise<ChildProcess> {
  const descriptors: number[] = []
  const open: OpenFile = (path, flags) => {
    const descriptor = openSync(path, flags, 0o600)
    descriptors.push(descriptor)
    return descriptor
  }
  try {
    const { env, stdio } = describe(open)
    const child = spawn('/bin/sh', ['-c', gateScript, 'sh', ...command], {
      env,
      stdio: [...stdio, 'pipe'],
      cwd,
      detached: true,
    })
    await once(child, 'spawn')
    return child
  } catch (error) {
    throw new Failure('spawn', `No process could be started in ${cwd}: ${messageOf(error)}`)
  } finally {
    for (const descriptor of descriptors) closeSync(descriptor)
  }
}

/** Identifies a process that waits at its gate. It is given its mark as the gate opens. */
async function hold(table: ProcessTable, child: ChildProcess): Promise<Held> {
  const exited: Gated['exited'] = new Promise((resolve) => {
    child.once('exit', (code, signal) => resolve({ code, signal }))
  })
  // A gate that was ended before it opened breaks the pipe, and `exited` tells of that.
  const gate = (child.stdio[3] as Writable).on('error', () => undefined)
  try {
    const ancestor = await identify(table, Number(child.pid))
    return { ancestor, exited, open: () => void gate.end(`${markOf(ancestor)}\n`) }
  } catch (error) {
    gate.destroy()
    throw error
  }
}

/** Starts `shiftledger ARGS` on a home, so that it outlives this process and does not keep it waiting. */
export async function detach(home: string, args: string[], log: string): Promise<void> {
  await makeFolder(home, dirname(log))
  const child = await spawnGate([...selfCommand, ...args], home, (open) => ({
    env: { ...cleanEnvironment(), SHIFTLEDGER_HOME: home, SHIFTLEDGER_STORE: process.env.SHIFTLEDGER_STORE },
    stdio: ['ignore', open(log, 'a'), open(log, 'a')],
  }))
  const { open } = await hold(systemTable, child)
  open()
  child.unref()
}

export async function startGated(
  home: string,
  table: ProcessTable,
  machine: Omit<ProcessId, keyof Ancestor>,
  launch: Launch,
): Promise<Gated> {
  const reporting = await reportingEnv(home, launch.env)
  const env: NodeJS.ProcessEnv = { ...cleanEnvironment(), ...launch.env, ...reporting, SHIFTLEDGER_HOME: home }
  env.PATH = [await shimFolder(home), env.PATH || '/usr/bin:/bin'].join(delimiter)
  const child = await spawnGate(launch.command, launch.cwd, (open) => ({
    env,
    stdio: [open(launch.stdin, 'r'), open(launch.stdout, 'a'), open(launch.stderr, 'a')],
  }))
  const { ancestor, open, exited } = await hold(table, child)
  // Until its parent has seen it exit, a pid cannot be reused.
  const signalGroup = (name: NodeJS.Signals): void => {
    if (child.exitCode === null && child.signalCode === null) signal(-ancestor.pid, name)
  }
  return {
    id: { ...machine, ...ancestor },
    open,
    exited,
    suspend(work) {
      signalGroup('SIGSTOP')
      return work().finally(() => signalGroup('SIGCONT'))
    },
    async end(killAfter) {
      const left = await endFamily(table, ancestor, killAfter, true)
      if (left === 'gone') return left
      // This needs no look. What outlasts it must not keep this process from exiting.
      signalGroup('SIGKILL')
      child.unref()
      return left
    },
  }
}
