import { hash } from 'node:crypto'
import { Failure } from '../../failure.js'
import type { Repo } from '../ports/repos.js'
import { currentBranch, split } from './history.js'
import { pinOf } from './pin.js'
import { git } from './run.js'
import { write } from './write.js'

export const branchPrefix = 'shiftledger/'

/** A slash is valid, but the branches `a` and `a/b` cannot both exist. */
const unfitForRef = /[\p{Cc}\s~^:?*[\\/]|\.\.|@\{|^\.|\.$|\.lock$|^$|^.{81}/u

export function branchOf(task: string): string {
  if (!unfitForRef.test(task)) return branchPrefix + task
  const readable = task.match(/\w+/g)?.join('-').slice(0, 60) ?? 'task'
  return `${branchPrefix}${readable}-${hash('sha256', task).slice(0, 8)}`
}

interface Ref {
  commit: string
  /** The ref that a symbolic ref names. */
  target: string
  /** The worktree that has it checked out, or the empty string. */
  checkedOutAt: string
  /** The branch of a remote that it follows. */
  tracked: { remote: string; branch: string } | undefined
}

export async function readRefs(cwd: string, names: string[]): Promise<Map<string, Ref>> {
  const format =
    '--format=%(refname)%00%(objectname)%00%(symref)%00%(worktreepath)%00%(upstream:remotename)%00%(upstream:remoteref)'
  const rows = split(await write(cwd, ['for-each-ref', format, ...names])).map((row) => row.split('\0'))
  return new Map(
    rows.map(([name = '', commit = '', target = '', checkedOutAt = '', remote = '.', ref]) => {
      const tracked = ref && remote !== '.' ? { remote, branch: ref.replace('refs/heads/', '') } : undefined
      return [name, { commit, target, checkedOutAt, tracked }]
    }),
  )
}

export async function remoteOf(repo: Pick<Repo, 'path'>): Promise<string | null> {
  const pinned = pinOf(repo.path)
  if (pinned) return pinned.remote
  const remotes = split(await git(repo.path, ['remote']))
  if (remotes.includes('origin')) return 'origin'
  if (remotes.length <= 1) return remotes[0] ?? null
  throw new Failure(
    'no-origin',
    `${repo.path} has the remotes ${remotes.join(', ')} and none is origin. Choose one: git remote rename NAME origin`,
  )
}

async function remoteHead(cwd: string, remote: string, signal?: AbortSignal): Promise<string | undefined> {
  const prefix = `refs/remotes/${remote}/`
  const known = (await readRefs(cwd, [`${prefix}HEAD`])).get(`${prefix}HEAD`)?.target
  if (known) return known.slice(prefix.length)
  const advertised = await git(cwd, ['ls-remote', '--symref', remote, 'HEAD'], { signal })
  return /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(advertised)?.[1]
}

export async function defaultBase(
  repo: Pick<Repo, 'path'>,
  remote: string | null,
  signal?: AbortSignal,
): Promise<string> {
  const named = remote === null ? undefined : await remoteHead(repo.path, remote, signal)
  if (named !== undefined) return named
  const [usual] = (await readRefs(repo.path, ['refs/heads/mai[n]', 'refs/heads/maste[r]'])).keys()
  const base = usual?.slice('refs/heads/'.length) ?? (await currentBranch(repo.path))
  if (base !== '') return base
  throw new Failure('no-base', `${repo.path} has no main or master and is on no branch. Set the repo's "base".`)
}

/** Where a repo's base and a task's branch stand now. */
export interface Tips {
  remote: string | null
  baseName: string
  base: string
  /** What the person's own base branch follows. */
  tracked?: Ref['tracked']
  branch: string
  /** The branch as others see it: on the remote or, without one, here. */
  published: string | undefined
  local: Ref | undefined
}

/** A pattern, unlike a name, is no error when the remote lacks the branch. */
export async function fetchBranches(cwd: string, remote: string, names: string[], signal?: AbortSignal): Promise<void> {
  const only = ['--no-tags', '--no-prune-tags', '--no-write-fetch-head', '--no-auto-gc', '--no-recurse-submodules']
  const refspecs = names.map((name) => `+refs/heads/${name}*:refs/remotes/${remote}/${name}*`)
  await write(cwd, ['fetch', '--quiet', '--prune', ...only, remote, ...refspecs], { signal })
}

export async function fetchTips(
  repo: Repo,
  wanted: { base?: string; branch?: string },
  signal?: AbortSignal,
): Promise<Tips> {
  const remote = await remoteOf(repo)
  const baseName = wanted.base ?? repo.base ?? (await defaultBase(repo, remote, signal))
  const branch = wanted.branch ?? baseName
  if (remote !== null) await fetchBranches(repo.path, remote, [...new Set([baseName, branch])], signal)
  const shared = remote === null ? 'refs/heads/' : `refs/remotes/${remote}/`
  const refs = await readRefs(
    repo.path,
    [baseName, branch].flatMap((name) => [shared + name, `refs/heads/${name}`]),
  )
  const base = refs.get(shared + baseName)?.commit
  if (base === undefined) {
    const [where, mend] = remote === null ? ['', 'Commit to it'] : [` on ${remote}`, 'Push it']
    throw new Failure('no-base', `${repo.path} has no branch ${baseName}${where}. ${mend}, or set the repo's "base".`)
  }
  return {
    remote,
    baseName,
    base,
    tracked: refs.get(`refs/heads/${baseName}`)?.tracked,
    branch,
    published: refs.get(shared + branch)?.commit,
    local: refs.get(`refs/heads/${branch}`),
  }
}
