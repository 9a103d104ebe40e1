import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Checkout } from '../../events/lease.js'
import type { Debris, SealedChange } from '../../events/merge.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import type { ParentRef } from '../../projections/merge/stack.js'
import { shortCommit } from '../../text/wording.js'
import { leaseOfCommitter } from '../environment.js'
import type { Repo, Sealed } from '../ports/repos.js'
import { fetchTips, type Tips } from './branches.js'
import { commitStaged } from './commit.js'
import { judgeCommitted } from './committed.js'
import { mendByHand, withoutDropped } from './dropped.js'
import { stampedAs } from './furnished.js'
import { changedFiles, commitOf, currentBranch, isAncestor, log, split } from './history.js'
import { findLanding, type Span } from './landing.js'
import { type Leftovers, notAdded, sortLeftovers } from './leftovers.js'
import { reclaimWorktree } from './private/reclaim.js'
import { git } from './run.js'
import { forkOf, keptFromParents } from './stack.js'
import {
  hasCommittedSince,
  isCommit,
  isWorkersCommit,
  movesOf,
  refuseCommitsElsewhere,
  refusePersonsCommits,
  refuseReplayed,
  refuseStash,
  submoduleWithOwnWork,
  unsealable,
} from './stray-work.js'
import { fillSubmodules } from './submodules.js'
import { copyPaths, type DirtyFile, readRecord, unfinishedOperation } from './worktree-state.js'
import { write } from './write.js'

/** A worker may end on another branch, or on none. The task's branch follows it where that loses no commit. */
async function returnToBranch(path: string, branch: string, base: () => Promise<string>): Promise<void> {
  const current = await currentBranch(path)
  if (current === branch) return
  const head = await git(path, ['rev-parse', 'HEAD'])
  const tip = await commitOf(path, `refs/heads/${branch}`)
  const isCovered = async (commit: string, by: string): Promise<boolean> =>
    (await isAncestor(path, commit, by)) || isAncestor(path, commit, await base())
  const switchTo = (commit: string): Promise<string> => write(path, ['switch', '--quiet', '-C', branch, commit])
  if (tip === undefined || (await isCovered(tip, head))) await switchTo(head)
  else if (await isCovered(head, tip)) await switchTo(tip)
  else
    throw unsealable(
      path,
      `commits both on ${branch} and on ${current || shortCommit(head)}`,
      `merge them on ${branch}`,
    )
}

async function onFiles(path: string, args: string[], files: DirtyFile[]): Promise<void> {
  if (files.length === 0) return
  await write(path, args, { input: files.map(({ file }) => `${file}\0`).join('') })
}

async function stageWork(path: string, work: DirtyFile[], excluded: DirtyFile[]): Promise<void> {
  const staged = excluded.filter(({ status, submodule }) => !submodule && !/^[ ?]/.test(status))
  await onFiles(path, ['--literal-pathspecs', 'reset', '-q', '--pathspec-from-file=-', '--pathspec-file-nul'], staged)
  // Unlike `add`, this does not match every path against every other.
  const unstaged = work.filter(({ status }) => !status.endsWith(' '))
  await onFiles(path, ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], unstaged)
}

/** Commits what a worker left uncommitted of its work. */
async function commitLeftovers(
  repo: Repo,
  path: string,
  { work, excluded }: Leftovers,
  message: string,
): Promise<void> {
  const inside = work.find(({ submodule }) => submodule !== undefined)
  if (inside)
    throw unsealable(
      path,
      `${inside.file} uncommitted in the submodule ${inside.submodule}`,
      'commit and push it there, or undo it',
    )
  const nested = work.find(({ file }) => file.endsWith('/'))
  if (nested) throw unsealable(path, `a repo of its own at ${nested.file}`, 'move it away, or remove its .git')
  if (work.length === 0) return
  const unmerged = work.filter(({ status }) => /U|AA|DD/.test(status)).map(({ file }) => file)
  if (unmerged.length > 0) throw unsealable(path, `conflicts (${unmerged.join(', ')})`, 'resolve them')
  await stageWork(path, work, excluded)
  if ((await git(path, ['diff-index', '--cached', '--name-only', 'HEAD', '--'])) === '') return
  const marked = await git(path, ['diff-index', '--cached', '--unified=0', '-G^<<<<<<< ', 'HEAD', '--'])
  if (/^\+<{7} /m.test(marked)) throw unsealable(path, 'conflict markers', 'resolve them, or commit them by hand')
  await commitStaged(repo, path, message)
}

type Size = Pick<SealedChange, 'files' | 'insertions' | 'deletions'>

async function measure(cwd: string, { from, head }: Span): Promise<Size> {
  const summary = await git(cwd, ['diff-tree', '-r', '--find-renames', '--shortstat', from, head])
  const count = (noun: string): number => Number(new RegExp(`(\\d+) ${noun}`).exec(summary)?.[1] ?? 0)
  return { files: count('file'), insertions: count('insertion'), deletions: count('deletion') }
}

/**
 * The commits that a task's workers got into the base themselves. Other tasks' workers commit there too, so the
 * reflogs of the worktree and the branch say which leases, and which commits, are this task's.
 */
async function selfLanded(cwd: string, reflogsOf: string[], start: string, base: string): Promise<Span | undefined> {
  const reflog = await log(cwd, ['%H', '%ge', '%gs'], ['--walk-reflogs', ...reflogsOf])
  const workers = new Set(reflog.map(([, email = '']) => email).filter(leaseOfCommitter))
  const made = reflog.filter(([, , action]) => action?.startsWith('commit')).map(([commit = '']) => commit)
  // After a squash, the reflog alone still leads to the worker's commits.
  for (const tip of [base, ...made.slice(0, 1)]) {
    const since = await log(cwd, ['%H', '%ce', '%P'], ['--no-merges', '--topo-order', `${start}..${tip}`])
    const own = since.filter(([commit = '', email = '']) => workers.has(email) || made.includes(commit))
    const [head, from] = [own[0]?.[0], own.at(-1)?.[2]]
    if (!head || !from) continue
    const landing = await findLanding(cwd, { from, head }, base)
    if (landing !== undefined && !(await isAncestor(cwd, landing, start))) return { from, head }
  }
  return undefined
}

/** `copy` is how secrets reach a worktree, and deleting one in a later commit would still publish it. */
async function refuseCommittedCopies(repo: Repo, path: string, branch: string, commits: string[]): Promise<void> {
  if (repo.copy.length === 0) return
  const added = ['--format=', '-z', '--name-only', '--diff-filter=A', '--no-renames', '--full-history', ...commits]
  const stamps = (await readRecord(path))?.stamps
  const isCopy = (file: string): boolean =>
    !stamps || stampedAs(stamps, file) !== undefined || existsSync(join(repo.path, file))
  const listed = await git(repo.path, ['log', '--no-show-signature', ...added, '--', ...copyPaths(repo)])
  const files = split(listed, '\0').filter(isCopy)
  if (files.length === 0) return
  throw new Failure(
    'unsealable',
    `The worker committed ${files.join(', ')}, which "copy" put in its worktree, so ${branch} is not published. ` +
      `Take it out of the branch's commits, and add it to .gitignore in ${repo.path}.`,
  )
}

function checkerOf(repo: Repo): SealedChange['checkedBy'] {
  if (repo.forge !== 'git') return 'forge'
  return repo.check ? 'command' : 'nobody'
}

/** The branch's head, once it has only the task's own changes. */
async function leaveDropped(path: string, branch: string, tips: Tips, head: string, hasWork: boolean): Promise<string> {
  const carried = await withoutDropped(path, tips, head)
  const refuse = (why: string): Failure =>
    new Failure(
      'unsealable',
      `${branch} is not published: ${why}. Its work is kept in ${path}. ${mendByHand(tips, branch)}.`,
    )
  if ('obstacle' in carried) throw refuse(carried.obstacle)
  if (carried.head === head) return head
  if (hasWork && (await changedFiles(path, tips.base, carried.head)).length === 0)
    throw refuse(`${tips.baseName} was rewritten, and none of the task's changes would be left`)
  await write(path, ['reset', '--quiet', '--keep', carried.head])
  await fillSubmodules(path, [])
  return carried.head
}

/** Commits a worker's work on its branch, or throws if some of it cannot be put there. */
async function gather(repo: Repo, path: string, branch: string, start: string, message: string) {
  const operation = await unfinishedOperation(path)
  if (operation) throw unsealable(path, `a ${operation} half done`, `finish it, or run git ${operation} --abort`)
  await returnToBranch(path, branch, async () => (await fetchTips(repo, {})).base)
  const moves = await movesOf(path)
  await refuseStash(path, branch, moves)
  const submodule = await submoduleWithOwnWork(path)
  if (submodule)
    throw unsealable(
      path,
      `a commit or a stash that nobody can fetch, in the repo at ${submodule}`,
      'push it from there, or undo it',
    )
  const hasCommitted = hasCommittedSince(moves, start)
  const leftovers = await sortLeftovers(path, hasCommitted)
  await commitLeftovers(repo, path, leftovers, message)
  const tips = await fetchTips(repo, { branch })
  const tip = tips.local?.commit ?? start
  await refuseCommitsElsewhere(path, branch, tip, moves)
  await refuseReplayed(path, tips, tip, moves)
  await refusePersonsCommits(path, tips, tip, moves)
  const head = await leaveDropped(path, branch, tips, tip, hasCommitted || leftovers.work.length > 0)
  return { tips, head, leftOut: leftovers.leftOut }
}

/** A worker that left the last commit to us had not finished choosing, so what it never added may be half of its work. */
async function undecided(path: string, leftOut: Debris[]): Promise<Debris[]> {
  const files = leftOut.filter(({ why }) => why === notAdded)
  const last = files.length > 0 ? (await movesOf(path)).find(isCommit) : undefined
  if (!last || isWorkersCommit(last)) return []
  return files.map((file) => ({ ...file, why: 'left out, though it may belong with the uncommitted edits' }))
}

/** The branch may have only part of what the worker did, unless the worker got that into the base itself. */
async function sealLost(repo: Repo, path: string, branch: string, start: string): Promise<Sealed> {
  const tips = await fetchTips(repo, { branch })
  const own = tips.local && (await selfLanded(repo.path, [`refs/heads/${branch}`], start, tips.base))
  if (own) return { head: own.head, change: await changeOf(repo, branch, tips, own, true) }
  const [what, mend] = existsSync(path)
    ? ['is no longer the worktree that was made', 'Move the folder away']
    : ['was deleted', `Look at ${branch}`]
  throw new Failure(
    'unsealable',
    `${path} ${what}, so ${branch} may lack some of the worker's work. ${mend}, then retry the task.`,
  )
}

async function changeOf(repo: Repo, branch: string, tips: Tips, span: Span, landed: boolean): Promise<SealedChange> {
  const size = await measure(repo.path, span)
  return { repo: repo.name, branch, base: tips.baseName, ...span, ...size, checkedBy: checkerOf(repo), landed }
}

export async function seal(
  repo: Repo,
  { path, branch, start }: Checkout,
  message: string,
  parents?: ParentRef[],
): Promise<Sealed> {
  if (branch === null) throw new Failure('unsealable', `${path} is a detached checkout, with no branch to seal.`)
  await reclaimWorktree(path)
  if ((await readRecord(path))?.branch !== branch) return sealLost(repo, path, branch, start)
  const { tips, head, leftOut } = await gather(repo, path, branch, start, message)
  const { base, remote, published } = tips
  const kept = leftOut.length > 0 && {
    leftOut: { repo: repo.name, folder: path, count: leftOut.length, files: leftOut.slice(0, limits.listedFiles) },
  }
  const span = { from: await forkOf(repo.path, tips, parents, head), head }
  const change = await changeOf(repo, branch, tips, span, false)
  if (change.files === 0) {
    const own = base === start ? undefined : await selfLanded(path, ['HEAD', `refs/heads/${branch}`], start, base)
    return { head: own?.head ?? head, change: own && (await changeOf(repo, branch, tips, own, true)), ...kept }
  }
  const unpublished = [`${span.from}..${head}`, ...(remote !== null && published ? [`^${published}`] : [])]
  await refuseCommittedCopies(repo, path, branch, unpublished)
  const landed = (await findLanding(repo.path, span, base)) !== undefined
  const takenBack = await keptFromParents(repo.path, tips, parents ?? [], (remote !== null && published) || start, head)
  const stale = takenBack.map((file) => ({ path: file, why: 'keeps what a change under it has taken back' }))
  const doubts = landed
    ? []
    : [...stale, ...(await judgeCommitted(path, span, unpublished)), ...(await undecided(path, leftOut))]
  const debris = doubts.slice(0, limits.listedFiles)
  return { head, change: { ...change, landed, ...(debris.length > 0 && { debris }) }, ...kept }
}
