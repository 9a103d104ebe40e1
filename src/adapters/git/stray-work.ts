// Finds the work that a task's branch cannot carry: in a stash, on another branch, or in a submodule.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Failure } from '../../failure.js'
import { shortCommit } from '../../text/wording.js'
import { leaseOfCommitter } from '../environment.js'
import { privateFolderOf } from '../sandbox/folders.js'
import { branchPrefix, remoteOf, type Tips } from './branches.js'
import { rememberBase } from './dropped.js'
import { commitOf, isAncestor, log, split } from './history.js'
import { holds } from './landing.js'
import { isFilled } from './repo-root.js'
import { git } from './run.js'
import { write } from './write.js'

export function unsealable(path: string, what: string, mend: string): Failure {
  return new Failure('unsealable', `The worker left ${what} in ${path}. Its work is kept there: ${mend}.`)
}

/** An entry of a worktree's reflog. */
export interface Move {
  commit: string
  email: string
  action: string
}

/** Where a worktree's HEAD, or another ref, has been, newest first. */
export async function movesOf(path: string, ref = 'HEAD'): Promise<Move[]> {
  const rows = await log(path, ['%H', '%ge', '%gs'], ['--walk-reflogs', ref])
  return rows.map(([commit = '', email = '', action = '']) => ({ commit, email, action }))
}

export const isCommit = ({ action }: Move): boolean => /^(commit|cherry-pick|revert|am)\b/.test(action)

export const isWorkersCommit = (move: Move): boolean => isCommit(move) && leaseOfCommitter(move.email) !== undefined

/** Whether commits were made in the worktree since it was at `start`, and not taken back. */
export function hasCommittedSince(moves: Move[], start: string): boolean {
  const began = moves.findLastIndex(({ commit }) => commit === start)
  return moves[0]?.commit !== start && moves.slice(0, began < 0 ? undefined : began).some(isCommit)
}

/** All worktrees share one stash. */
export async function refuseStash(path: string, branch: string, moves: Move[]): Promise<void> {
  const workers = new Set(moves.map(({ email }) => email).filter(leaseOfCommitter))
  const stashes = await log(path, ['%gd', '%ce', '%s'], ['--walk-reflogs', '--ignore-missing', 'refs/stash'])
  const [name] =
    stashes.find(([, email = '', subject]) => workers.has(email) || subject?.includes(`n ${branch}: `)) ?? []
  if (name) throw unsealable(path, `changes in ${name}`, `run git stash pop ${name}, or git stash drop ${name}`)
  const own = 'refs/worktree/stash'
  if (existsSync(privateFolderOf(path)) && (await commitOf(path, own)))
    throw unsealable(
      path,
      'changes in a stash',
      `run git stash apply ${own} if you want them, then git update-ref -d ${own}`,
    )
}

/** A commit that was amended, reset or deleted with its branch was given up, and one whose changes the head has is safe. */
export async function refuseCommitsElsewhere(path: string, branch: string, head: string, moves: Move[]): Promise<void> {
  const onlyAdded = moves.every(
    ({ commit, action }, index) => action.startsWith('commit:') || commit === (moves[index + 1]?.commit ?? commit),
  )
  for (const [index, move] of onlyAdded ? [] : moves.entries()) {
    const { commit } = move
    if (!isCommit(move) || (await isAncestor(path, commit, head))) continue
    const refs = split(
      await git(path, [
        'for-each-ref',
        '--format=%(refname)',
        '--contains',
        commit,
        'refs/heads',
        'refs/worktree/heads',
        'refs/tags',
      ]),
    )
    const wasDetached = moves[index - 1]?.action.startsWith(`checkout: moving from ${commit}`)
    const isTagged = refs.some((ref) => ref.startsWith('refs/tags/'))
    if (isTagged || (refs.length === 0 && !wasDetached) || (await holds(path, head, commit))) continue
    const where = refs[0]?.replace('refs/heads/', 'the branch ') ?? 'no branch'
    const id = shortCommit(commit)
    throw unsealable(
      path,
      `the commit ${id} on ${where}`,
      `merge it into ${branch} or, to go on without it, run git tag kept-${id} ${id}`,
    )
  }
}

/** What a commit keeps when it is rebased or picked. */
const stamp = '%at %ae %s'

/** A plain rebase onto a base that was rewritten makes the commits that it dropped look like the worker's own. */
export async function refuseReplayed(path: string, tips: Tips, head: string, moves: Move[]): Promise<void> {
  if (!moves.some(({ action }) => /^(rebase|pull|cherry-pick)/.test(action))) return
  const input = [...rememberBase(path, tips), `^${tips.base}`, ''].join('\n')
  const listing = ['rev-list', '--ignore-missing', '--no-commit-header', `--format=%H ${stamp}`, '--stdin']
  const dropped = split(await git(path, listing, { input }))
  const stamps = new Set(dropped.map((row) => row.slice(row.indexOf(' ') + 1)))
  const own = await log(path, ['%H', stamp], [`${tips.base}..${head}`])
  const [commit] = own.find(([id, it = '']) => stamps.has(it) && !dropped.includes(`${id} ${it}`)) ?? []
  const copy = commit && shortCommit(commit)
  if (copy)
    throw unsealable(
      path,
      `${copy}, a copy of a commit that ${tips.baseName} has dropped,`,
      "take it out of the branch's commits",
    )
}

/** Each merge, rebase or reset by a worker, as the range of commits that the ref had never had before. */
function rangesTakenIn(moves: Move[]): string[][] {
  return moves.flatMap((move, index) => {
    const earlier = moves.slice(index + 1).map(({ commit }) => `^${commit}`)
    const isNew = earlier.length > 0 && !earlier.includes(`^${move.commit}`)
    return isNew && leaseOfCommitter(move.email) && !move.action.startsWith('commit:')
      ? [[move.commit, ...earlier]]
      : []
  })
}

/** A local branch with this commit that is neither a task's nor made by a worker. */
async function personsBranchWith(path: string, commit: string): Promise<string | undefined> {
  const listing = ['for-each-ref', '--format=%(refname:lstrip=2)', '--contains', commit, 'refs/heads']
  for (const name of split(await git(path, listing)).filter((it) => !it.startsWith(branchPrefix))) {
    const creation = (await movesOf(path, `refs/heads/${name}`)).at(-1)
    if (!leaseOfCommitter(creation?.email ?? '')) return name
  }
  return undefined
}

/** A worktree sees the person's local branches, so `git rebase main` takes in what they have not pushed. */
export async function refusePersonsCommits(path: string, tips: Tips, head: string, moves: Move[]): Promise<void> {
  const { base, baseName, branch, remote, published } = tips
  const ranges = [moves, await movesOf(path, `refs/heads/${branch}`)].flatMap(rangesTakenIn)
  if (ranges.length === 0) return
  const shared = [base, ...(remote !== null && published ? [published] : [])].map((commit) => `^${commit}`)
  const own = new Set((await log(path, [stamp], [head, ...shared])).flat())
  const formerBases = rememberBase(path, tips).map((commit) => `^${commit}`)
  const listing = ['rev-list', '--ignore-missing', '--no-commit-header', `--format=%H%x1f%ce%x1f${stamp}`, '--stdin']
  for (const range of ranges) {
    const rows = split(await git(path, listing, { input: [...range, ...shared, ...formerBases, ''].join('\n') }))
    for (const [commit = '', email = '', it = ''] of rows.map((row) => row.split('\x1f'))) {
      const holder = own.has(it) && !leaseOfCommitter(email) && (await personsBranchWith(path, commit))
      if (holder)
        throw unsealable(
          path,
          `${shortCommit(commit)}, a commit of your local branch ${holder}, on ${branch}`,
          `take it out with git rebase -i ${shortCommit(base)}, or get it into ${remote ? `${remote}/` : ''}${baseName} first`,
        )
    }
  }
}

/** The submodules that have files in a checkout, and theirs in turn. */
async function filledSubmodules(path: string): Promise<string[]> {
  const links = split(await git(path, ['ls-files', '--stage', '-z']), '\0').filter((row) => row.startsWith('160000'))
  const found: string[] = []
  for (const name of links.map((link) => link.slice(link.indexOf('\t') + 1))) {
    if (!isFilled(path, name)) continue
    found.push(name, ...(await filledSubmodules(join(path, name))).map((inner) => `${name}/${inner}`))
  }
  return found
}

/** Whether a repo's remote has a commit now. What it had at the last fetch may have gone, and more may have come. */
export async function isFetchable(folder: string, commit: string): Promise<boolean> {
  const remote = await remoteOf({ path: folder })
  if (remote === null || (await commitOf(folder, commit)) === undefined) return false
  const fetched = 'refs/shiftledger/fetched'
  const refspecs = ['heads', 'tags'].map((kind) => `+refs/${kind}/*:${fetched}/${kind}/*`)
  await write(folder, ['fetch', '--quiet', '--prune', '--no-tags', '--no-recurse-submodules', remote, ...refspecs])
  return (await git(folder, ['for-each-ref', '--count=1', '--contains', commit, fetched])) !== ''
}

/** The last commit of each run that was made in a repo, unless it was then reset or rebased. */
function keptCommits(moves: Move[]): string[] {
  const isSuperseded = (index: number): boolean => /^(commit|reset|rebase|pull)/.test(moves[index - 1]?.action ?? '')
  return moves.flatMap((move, index) => (isCommit(move) && !isSuperseded(index) ? move.commit : []))
}

/** The first submodule with a stash, or a commit that was made there and never pushed. Either goes with the worktree. */
export async function submoduleWithOwnWork(path: string): Promise<string | undefined> {
  for (const name of await filledSubmodules(path)) {
    const folder = join(path, name)
    if (await commitOf(folder, 'refs/stash')) return name
    for (const commit of keptCommits(await movesOf(folder))) if (!(await isFetchable(folder, commit))) return name
  }
  return undefined
}
