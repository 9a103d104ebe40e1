import { setTimeout as sleep } from 'node:timers/promises'
import { limits } from '../../limits.js'
import type { Ran } from '../run.js'
import { type GitOptions, gitFailure, tryGit } from './run.js'

/** A hook or a signing key may wait for a person, and none is there. */
const unhindered = ['-c', 'core.hooksPath=/dev/null', '-c', 'commit.gpgSign=false']

const fallbackIdentity = {
  GIT_AUTHOR_NAME: 'shiftledger',
  GIT_AUTHOR_EMAIL: 'shiftledger@shiftledger.invalid',
  GIT_COMMITTER_NAME: 'shiftledger',
  GIT_COMMITTER_EMAIL: 'shiftledger@shiftledger.invalid',
}

/** What git says when another git holds a lock, or is halfway through adding or removing a worktree. */
const contention =
  /\.lock': File exists|cannot lock ref|unable to update local ref|bad object worktrees\/|(failed to read|could not (open|create)|Invalid path) .*worktrees/

/** Runs a git command that changes a repo which others are changing too. */
export async function tryWrite(cwd: string, args: string[], options: GitOptions = {}): Promise<Ran> {
  for (let attempt = 1; ; attempt++) {
    const ran = await tryGit(cwd, [...unhindered, ...args], options)
    if (!contention.test(ran.error ?? '') || attempt === limits.gitAttempts) return ran
    await sleep(attempt * (20 + Math.random() * 60))
  }
}

export async function write(cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  const { stdout, error } = await tryWrite(cwd, args, options)
  if (error !== undefined) throw gitFailure(cwd, args, error)
  return stdout.trimEnd()
}

/** Runs a command that makes a commit from the message on its input, as the person if git knows who that is. */
export async function writeCommit(cwd: string, args: string[], message: string): Promise<string> {
  const input = `${message.replaceAll('\0', '').trim()}\n`
  const { stdout, error } = await tryWrite(cwd, args, { input })
  return error === undefined ? stdout.trimEnd() : write(cwd, args, { input, env: fallbackIdentity })
}

export function commitTree(cwd: string, tree: string, parents: string[], message: string): Promise<string> {
  return writeCommit(cwd, ['commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent])], message)
}
