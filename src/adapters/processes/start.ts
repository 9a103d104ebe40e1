// Not through execa, which is slow to load: these lie between one worker's end and the next one's start.
import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, openSync } from 'node:fs'
import { delimiter, dirname } from 'node:path'
import type { Writable } from 'node:stream'
import type { ProcessId } from '../../events/values.js'
import { Failure, messageOf } from '../../failure.js'
import { cleanEnvironment } from '../environment.js'
import { makeFolder } from '../home/folders.js'
import { reportingEnv } from '../home/service.js'
import { selfCommand } from '../installation.js'
import type { Gated, Launch } from '../ports/processes.js'
import { shimFolder } from './shim.js'

/** The pipe closes when its other end dies, which fails the `read`. `exec` keeps the pid and the start time. */
const gateScript = 'read -r opened <&3 || exit 125; exec "$@" 3<&-'

type OpenFile = (path: string, flags: 'r' | 'a') => number

/** Starts a program in a session of its own. The files that `describe` opens are the child's alone afterwards. */
async function startDetached(
  [program = '', ...args]: string[],
  cwd: string,
  describe: (open: OpenFile) => SpawnOptions,
): Promise<ChildProcess> {
  const descriptors: number[] = []
  const open: OpenFile = (path, flags) => {
    const descriptor = openSync(path, flags, 0o600)
    descriptors.push(descriptor)
    return descriptor
  }
  try {
    const child = spawn(program, args, { ...describe(open), cwd, detached: true })
    await once(child, 'spawn')
    return child
  } catch (error) {
    throw new Failure('spawn', `No process could be started in ${cwd}: ${messageOf(error)}`)
  } finally {
    for (const descriptor of descriptors) closeSync(descriptor)
  }
}

/** Starts `shiftledger ARGS` on a home, so that it outlives this process and does not keep it waiting. */
export async function detach(
  home: string,
  args: string[],
  log: string,
  stdin: 'ignore' | 'pipe' = 'ignore',
): Promise<ChildProcess> {
  await makeFolder(home, dirname(log))
  const child = await startDetached([...selfCommand, ...args], home, (open) => ({
    env: { ...cleanEnvironment(), SHIFTLEDGER_HOME: home, SHIFTLEDGER_STORE: process.env.SHIFTLEDGER_STORE },
    stdio: [stdin, open(log, 'a'), open(log, 'a')],
  }))
  child.unref()
  return child
}

export async function startGated(
  home: string,
  launch: Launch,
  identify: (pid: number) => Promise<ProcessId>,
): Promise<Gated> {
  const reporting = await reportingEnv(home, launch.env)
  const env: NodeJS.ProcessEnv = { ...cleanEnvironment(), ...launch.env, ...reporting, SHIFTLEDGER_HOME: home }
  env.PATH = [await shimFolder(home), env.PATH || '/usr/bin:/bin'].join(delimiter)
  const child = await startDetached(['/bin/sh', '-c', gateScript, 'sh', ...launch.command], launch.cwd, (open) => ({
    env,
    stdio: [open(launch.stdin, 'r'), open(launch.stdout, 'a'), open(launch.stderr, 'a'), 'pipe'],
  }))
  const exited: Gated['exited'] = new Promise((resolve) => {
    child.once('exit', (code, signal) => resolve({ code, signal }))
  })
  // A gate that was ended before it opened breaks the pipe, and `exited` tells of that.
  const gate = (child.stdio[3] as Writable).on('error', () => undefined)
  try {
    return { id: await identify(Number(child.pid)), open: () => void gate.end('\n'), exited }
  } catch (error) {
    gate.destroy()
    throw error
  }
}
