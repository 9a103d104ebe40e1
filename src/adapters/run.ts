import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import type { Readable } from 'node:stream'
import { messageOf } from '../failure.js'
import { minute, second } from '../limits.js'
import { cleanEnvironment } from './environment.js'
import { signal } from './processes/family.js'

export interface RunOptions {
  cwd?: string
  input?: string
  env?: Record<string, string>
  timeout?: number
  signal?: AbortSignal
  /** For a program that starts others: if it is cut short, they are ended with it. */
  group?: boolean
}

export interface Ran {
  /** Undefined when the program could not start, timed out or was killed. */
  exitCode: number | undefined
  stdout: string
  stderr: string
  /** Why it failed, in the program's own words where it had any. Undefined after exit 0. */
  error: string | undefined
}

const cancelled = 'it was cancelled'
const overflowed = 'it printed too much'
const killAfter = 5 * second
const mostOutput = 100_000_000

export const notStarted = (error: string): Ran => ({ exitCode: undefined, stdout: '', stderr: '', error })

/** A child that it left behind may hold them open. An immediate comes after pending reads, so none is lost. */
export function closeOutputsAfterExit(child: ChildProcess): void {
  const close = (): void => {
    for (const output of [child.stdout, child.stderr]) output?.destroy()
  }
  child.once('exit', () => setTimeout(() => setImmediate(close), 2 * second).unref())
}

/**
 * Waits until the program is gone. Node's own `timeout` and `signal` would not wait for it to tidy up, would never end
 * a suspended one, and would believe its exit status.
 */
async function outcomeOf(child: ChildProcessWithoutNullStreams, options: RunOptions): Promise<Ran> {
  const { timeout = 2 * minute } = options
  const output = { stdout: '', stderr: '' }
  let cutShort: string | undefined
  function end(why: string): void {
    if (cutShort || !(child.kill() || why === overflowed)) return
    cutShort = why
    setTimeout(() => child.kill('SIGKILL'), killAfter).unref()
  }
  function collect(stream: Readable, name: keyof typeof output): void {
    stream.setEncoding('utf8').on('data', (text: string) => {
      if (output[name].length < mostOutput) output[name] += text
      if (output[name].length >= mostOutput) end(overflowed)
    })
  }
  collect(child.stdout, 'stdout')
  collect(child.stderr, 'stderr')
  closeOutputsAfterExit(child)
  // A program that ends before it has read its input says why itself.
  child.stdin.on('error', () => undefined).end(options.input ?? '')

  const cancel = (): void => end(cancelled)
  const timer = setTimeout(end, timeout, `it timed out after ${timeout} ms`)
  options.signal?.addEventListener('abort', cancel)
  if (options.signal?.aborted) cancel()
  await new Promise((resolve) => child.on('error', () => undefined).once('close', resolve))
  clearTimeout(timer)
  options.signal?.removeEventListener('abort', cancel)

  if (cutShort && options.group) signal(-Number(child.pid), 'SIGKILL')
  const { exitCode, signalCode, spawnargs } = child
  if (cutShort || exitCode === null)
    return { ...output, exitCode: undefined, error: cutShort ?? `it was ended by ${signalCode}` }
  const said = output.stderr.trim() || output.stdout.trim()
  const failure = `Command failed with exit code ${exitCode}: ${spawnargs.join(' ')}`
  return { ...output, exitCode, error: exitCode === 0 ? undefined : said || failure }
}

/** Runs a short-lived program, with no shell and no terminal. It never throws. */
export async function run([program = '', ...args]: string[], options: RunOptions = {}): Promise<Ran> {
  const { cwd, env, group } = options
  if (options.signal?.aborted) return notStarted(cancelled)
  try {
    const child = spawn(program, args, { cwd, env: { ...cleanEnvironment(), ...env }, detached: group })
    await once(child, 'spawn')
    return await outcomeOf(child, options)
  } catch (error) {
    // Node says the same of a missing folder as of a missing program.
    return notStarted(cwd === undefined || existsSync(cwd) ? messageOf(error) : `${cwd} does not exist`)
  }
}

/** Whether the program is not there. 127 is a shell's word for the same. */
export function isMissing({ exitCode, error = '' }: Ran): boolean {
  return exitCode === 127 || (exitCode === undefined && /^spawn .* ENOENT$/.test(error))
}
