import { setTimeout as sleep } from 'node:timers/promises'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import type { Ran } from '../run.js'
import { fallbackUser } from './pin.js'
import { type GitOptions, git, gitFailure, tryGit } from './run.js'

export interface WriteOptions extends GitOptions {
  /** Runs it with the repo's hooks. Without it no hook runs: it is plumbing, and may be run in the person's checkout. */
  withHooks?: typeof tryGit
}

const noIdentity = /identity unknown|auto-detect|empty ident/

const fallbackIdentity = {
  GIT_AUTHOR_NAME: fallbackUser.name,
  GIT_AUTHOR_EMAIL: fallbackUser.email,
  GIT_COMMITTER_NAME: fallbackUser.name,
  GIT_COMMITTER_EMAIL: fallbackUser.email,
}

/** What git says when another git holds a lock, or is halfway through adding or removing a worktree. */
const contention =
  /\.lock': File exists|cannot lock ref|unable to update local ref|bad object worktrees\/|(failed to read|could not (open|create)|Invalid path) .*worktrees/

/** Runs a git command that changes a repo which others are changing too. */
export async function tryWrite(cwd: string, args: string[], options: WriteOptions = {}): Promise<Ran> {
  const settings = options.withHooks ? [] : ['-c', 'core.hooksPath=/dev/null']
  for (let attempt = 1; ; attempt++) {
    const ran = await (options.withHooks ?? tryGit)(cwd, [...settings, ...args], options)
    if (!contention.test(ran.error ?? '') || attempt === limits.gitAttempts) return ran
    await sleep(attempt * (20 + Math.random() * 60))
  }
}

export async function write(cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  const { stdout, error } = await tryWrite(cwd, args, options)
  if (error !== undefined) throw gitFailure(cwd, args, error)
  return stdout.trimEnd()
}

/**
 * Runs a command that makes a commit from the message on its input, as the person if git knows who that is. In a
 * session of its own, a hook or a signing program finds no terminal to ask on, and is ended with git.
 */
export async function tryCommit(cwd: string, args: string[], message: string, options: WriteOptions): Promise<Ran> {
  const input = `${message.replaceAll('\0', '').trim()}\n`
  const attempt = (identity = {}): Promise<Ran> =>
    tryWrite(cwd, args, { ...options, input, group: true, env: { GPG_TTY: '', ...options.env, ...identity } })
  const ran = await attempt()
  return ran.exitCode === 128 && noIdentity.test(ran.stderr) ? attempt(fallbackIdentity) : ran
}

/** `commit-tree` does not read this setting itself. */
export async function signsCommits(cwd: string): Promise<boolean> {
  return (await git(cwd, ['config', '--type=bool', '--default=false', 'commit.gpgSign'])) === 'true'
}

async function writeCommit(cwd: string, tree: string, parents: string[], message: string, sign: boolean, env = {}) {
  const args = ['commit-tree', ...(sign ? ['--gpg-sign'] : []), tree, ...parents.flatMap((parent) => ['-p', parent])]
  const { stdout, error } = await tryCommit(cwd, args, message, sign ? { env, timeout: limits.signingMs } : { env })
  if (error === undefined) return stdout.trimEnd()
  if (!sign) throw gitFailure(cwd, args, error)
  throw new Failure(
    'signing-failed',
    `A commit in ${cwd} could not be signed: ${error}\n` +
      'Nobody is there to touch a key or type a passphrase. Set user.signingKey to a key that needs neither.',
  )
}

/** A commit that may be published, signed as git is configured. */
export async function commitTree(
  cwd: string,
  tree: string,
  parents: string[],
  message: string,
  identity: Record<string, string> = {},
): Promise<string> {
  return writeCommit(cwd, tree, parents, message, await signsCommits(cwd), identity)
}

/** A commit that no branch will hold, and so needs no signature. */
export function scratchCommit(cwd: string, tree: string, parents: string[], message: string): Promise<string> {
  return writeCommit(cwd, tree, parents, message, false)
}

/** Throws unless commits are unsigned here, or can be signed. */
export async function trySignature(cwd: string): Promise<void> {
  await commitTree(cwd, await git(cwd, ['mktree']), [], 'A trial of the signing key')
}
