import { type ExecFileException, execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { Failure } from '../../failure.js'
import { cleanEnvironment } from '../environment.js'
import { closeOutputsAfterExit, type Ran, type RunOptions, ranOf, usualTimeout } from '../run.js'

export type GitOptions = Omit<RunOptions, 'cwd' | 'group'>

/** Nobody is there to type a password, and output is parsed, so it must be in English. */
const unattended = { GIT_TERMINAL_PROMPT: '0', SSH_ASKPASS_REQUIRE: 'force', SSH_ASKPASS: 'false', LC_ALL: 'C' }

/** Like `run`, but without execa, which costs more than git itself, and a shift runs git hundreds of times. */
export async function tryGit(cwd: string, args: string[], options: GitOptions = {}): Promise<Ran> {
  const { input = '', timeout = usualTimeout, signal } = options
  const env = { ...cleanEnvironment(), ...unattended, ...options.env }
  try {
    const running = promisify(execFile)('git', args, { cwd, env, timeout, signal, maxBuffer: 100_000_000 })
    // A git that ends before it has read its input says why itself.
    running.child.stdin?.on('error', () => undefined).end(input)
    closeOutputsAfterExit(running.child)
    return ranOf({ exitCode: 0, ...(await running) })
  } catch (error) {
    const { code, killed, message, stdout, stderr } = error as ExecFileException
    const exitCode = typeof code === 'number' ? code : undefined
    return ranOf({ exitCode, stdout, stderr }, killed ? `it timed out after ${timeout} ms` : message)
  }
}

export function gitFailure(cwd: string, args: string[], error: string | undefined): Failure {
  const verb = args.find((word) => /^[a-z-]+$/.test(word) && !word.startsWith('-'))
  return new Failure('git', `git ${verb} failed in ${cwd}: ${error}`)
}

/** Git's standard output, less the final newline. */
export async function git(cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  const { stdout, error } = await tryGit(cwd, args, options)
  if (error !== undefined) throw gitFailure(cwd, args, error)
  return stdout.replace(/\n$/, '')
}
