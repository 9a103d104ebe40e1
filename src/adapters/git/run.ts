import { Failure } from '../../failure.js'
import { notStarted, type Ran, type RunOptions, run } from '../run.js'
import { hasPrivateRepo } from '../sandbox/folders.js'
import { asPinned, verbOf } from './pin.js'

export type GitOptions = Omit<RunOptions, 'cwd'>

/** Nobody is there to type a password, and output is parsed, so it must be in English. */
const unattended = { GIT_TERMINAL_PROMPT: '0', SSH_ASKPASS_REQUIRE: 'force', SSH_ASKPASS: 'false', LC_ALL: 'C' }

export async function tryGit(cwd: string, args: string[], options: GitOptions = {}): Promise<Ran> {
  // safeguard: our git never runs in a session's private repo
  if (hasPrivateRepo(cwd)) return notStarted('a sandbox still has this worktree')
  const pinned = await asPinned(cwd, args)
  return run(['git', ...pinned.args], { ...options, cwd, env: { ...unattended, ...pinned.env, ...options.env } })
}

export function gitFailure(cwd: string, args: string[], error: string | undefined): Failure {
  const isDenied = /Permission denied \(publickey|Authentication failed|could not read Username/.test(error ?? '')
  return new Failure(isDenied ? 'git-login' : 'git', `git ${verbOf(args)} failed in ${cwd}: ${error}`)
}

/** Git's standard output, less the final newline. */
export async function git(cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  const { stdout, error } = await tryGit(cwd, args, options)
  if (error !== undefined) throw gitFailure(cwd, args, error)
  return stdout.replace(/\n$/, '')
}
