import { type ChildProcess, type ExecFileException, execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { promisify } from 'node:util'
import { Failure } from '../../failure.js'
import { second } from '../../limits.js'
import { cleanEnvironment } from '../environment.js'
import { closeOutputsAfterExit, type Ran, type RunOptions, ranOf, usualTimeout } from '../run.js'

export type GitOptions = Omit<RunOptions, 'cwd' | 'group'>

/** Nobody is there to type a password, and output is parsed, so it must be in English. */
const unattended = { GIT_TERMINAL_PROMPT: '0', SSH_ASKPASS_REQUIRE: 'force', SSH_ASKPASS: 'false', LC_ALL: 'C' }

const cancelled = 'it was cancelled'
const killAfter = 5 * second

/**
 * Ends git at the timeout or the signal, and resolves to the reason, if any, once it is gone. execFile's own options
 * would not wait for a cancelled git to tidy up, would never end a suspended one, and would believe its exit status.
 */
function bound(child: ChildProcess, { timeout = usualTimeout, signal }: GitOptions): Promise<string | undefined> {
  let reason: string | undefined
  function end(why: string): void {
    if (child.pid === undefined || !child.kill()) return
    reason ??= why
    setTimeout(() => child.kill('SIGKILL'), killAfter).unref()
  }
  const cancel = (): void => end(cancelled)
  const timer = setTimeout(end, timeout, `it timed out after ${timeout} ms`)
  signal?.addEventListener('abort', cancel)
  return new Promise((resolve) => {
    child.once('close', () => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', cancel)
      resolve(reason)
    })
  })
}

function ranOfError(cwd: string, { code, signal, message, stdout, stderr }: ExecFileException): Ran {
  if (typeof code === 'number') return ranOf({ exitCode: code, stdout, stderr }, message)
  if (signal) return ranOf({ stdout, stderr }, `it was ended by ${signal}`)
  // Node says the same of a missing folder as of a missing git.
  return ranOf({ stdout, stderr }, existsSync(cwd) ? message : `${cwd} does not exist`)
}

/** Like `run`, but without execa, which costs more than git itself, and a shift runs git hundreds of times. */
export async function tryGit(cwd: string, args: string[], options: GitOptions = {}): Promise<Ran> {
  if (options.signal?.aborted) return ranOf({}, cancelled)
  const env = { ...cleanEnvironment(), ...unattended, ...options.env }
  let cutShort: Promise<string | undefined> | undefined
  let ran: Ran
  try {
    const running = promisify(execFile)('git', args, { cwd, env, maxBuffer: 100_000_000 })
    cutShort = bound(running.child, options)
    // A git that ends before it has read its input says why itself.
    running.child.stdin?.on('error', () => undefined).end(options.input ?? '')
    closeOutputsAfterExit(running.child)
    ran = ranOf({ exitCode: 0, ...(await running) })
  } catch (error) {
    ran = ranOfError(cwd, error as ExecFileException)
  }
  const reason = await cutShort
  return reason ? { ...ran, exitCode: undefined, error: reason } : ran
}

export function gitFailure(cwd: string, args: string[], error: string | undefined): Failure {
  const verb = args.find((word) => /^[a-z-]+$/.test(word) && !word.startsWith('-'))
  const isDenied = /Permission denied \(publickey|Authentication failed|could not read Username/.test(error ?? '')
  return new Failure(isDenied ? 'git-login' : 'git', `git ${verb} failed in ${cwd}: ${error}`)
}

/** Git's standard output, less the final newline. */
export async function git(cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  const { stdout, error } = await tryGit(cwd, args, options)
  if (error !== undefined) throw gitFailure(cwd, args, error)
  return stdout.replace(/\n$/, '')
}
