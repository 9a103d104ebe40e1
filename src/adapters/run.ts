import type { ChildProcess } from 'node:child_process'
import { minute, second } from '../limits.js'
import { cleanEnvironment } from './environment.js'
import { signal } from './processes/group.js'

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

export const usualTimeout = 2 * minute

/** A child that the program left behind may hold its outputs open, and would be waited for past any timeout. */
export function closeOutputsAfterExit(program: Pick<ChildProcess, 'once' | 'stdout' | 'stderr'>): void {
  const close = (): void => {
    for (const output of [program.stdout, program.stderr]) output?.destroy()
  }
  // An immediate comes after pending reads, so a busy process loses nothing that was written in time.
  program.once('exit', () => setTimeout(() => setImmediate(close), 2 * second).unref())
}

export function ranOf({ exitCode, stdout = '', stderr = '' }: Partial<Ran>, failure?: string): Ran {
  const said = exitCode === undefined ? '' : stderr.trim() || stdout.trim()
  return { exitCode, stdout, stderr, error: failure && (said || failure) }
}

/** Runs a short-lived program, with no shell and no terminal. It never throws. */
export async function run([program = '', ...args]: string[], options: RunOptions = {}): Promise<Ran> {
  // Loaded on first use, since most ticks run no program but git.
  const { execa } = await import('execa')
  const subprocess = execa(program, args, {
    cwd: options.cwd,
    input: options.input ?? '',
    env: { ...cleanEnvironment(), ...options.env },
    extendEnv: false,
    timeout: options.timeout ?? usualTimeout,
    cancelSignal: options.signal,
    stripFinalNewline: false,
    reject: false,
    detached: options.group,
  })
  closeOutputsAfterExit(subprocess)
  const result = await subprocess
  if (options.group && (result.isCanceled || result.timedOut)) signal(-(subprocess.pid ?? 0), 'SIGKILL')
  return ranOf(result, result.shortMessage)
}
