// Where a stacked branch stands on its parents. Nothing is rebased: a child follows them by merges, so no push is forced.
import { isMindFile } from '../../documents/mind-files.js'
import { Failure } from '../../failure.js'
import type { ParentRef } from '../../projections/merge/stack.js'
import { shortCommit } from '../../text/wording.js'
import type { Repo, Stack } from '../ports/repos.js'
import { branchPrefix, fetchBranches, type Tips } from './branches.js'
import { changedFiles, isAncestor, log, mergeBase, mergeTree, split } from './history.js'
import { git } from './run.js'
import { commitTree, scratchCommit } from './write.js'

/** Several commits as one. It is `isHeld` if the child's history has it already. */
type Join = { commit: string; isHeld: boolean } | { clash: string[] }

/** What a head owes to the parents whose work it has not yet taken in from the base. */
export interface Footing {
  /** The commit at which the head's own diff starts. */
  from: string
  /** The commits that it should be built on now. None is an ancestor of another. */
  wanted: string[]
  join: Join
  /** The parents' commits that it may hold. A squash or a rebase leaves them out of the history of `wanted`. */
  known: string[]
  /** The parents that have not landed, and those whose landing it lacks. */
  open: ParentRef[]
  landed: ParentRef[]
}

async function independent(cwd: string, commits: string[]): Promise<string[]> {
  return split(await git(cwd, ['merge-base', '--independent', ...commits]))
}

/** Those that this clone has, after a fetch if it lacks any: another host may have made them. */
async function obtain(cwd: string, { remote }: Tips, commits: string[]): Promise<string[]> {
  const present = async () => split(await git(cwd, ['rev-list', '--no-walk', '--ignore-missing', ...commits, '--']))
  const found = await present()
  if (remote === null || found.length === new Set(commits).size) return found
  await fetchBranches(cwd, remote, [branchPrefix])
  return present()
}

/** A merge in the head's history counts only with exactly these files, or a worker could hide its work in one. */
async function join(cwd: string, commits: string[], head: string, write = scratchCommit): Promise<Join> {
  const [first = '', ...others] = commits
  if (others.length === 0) return { commit: first, isHeld: await isAncestor(cwd, first, head) }
  let [merged, tree] = [first, '']
  for (const other of others) {
    const result = await mergeTree(cwd, merged, other)
    if (result.conflicts.length > 0) return { clash: result.conflicts }
    tree = result.tree
    merged = await scratchCommit(cwd, tree, [merged, other], 'Join')
  }
  const merges = await log(cwd, ['%H', '%T', '%P'], ['--merges', head, ...commits.map((commit) => `^${commit}`)])
  const parents = commits.toSorted().join()
  const [held] = merges.find((row) => row[1] === tree && row[2]?.split(' ').sort().join() === parents) ?? []
  if (held) return { commit: held, isHeld: true }
  return { commit: await write(cwd, tree, commits, `Merge ${commits.map(shortCommit).join(' and ')}`), isHeld: false }
}

/** Undefined for a head that has no parents, or has taken them all in from the base. */
export async function footingOf(
  cwd: string,
  tips: Tips,
  parents: ParentRef[] | undefined,
  head: string,
): Promise<Footing | undefined> {
  const open = parents?.filter(({ landing }) => landing === null) ?? []
  const landed: ParentRef[] = []
  for (const parent of parents ?? [])
    if (parent.landing !== null && !(await isAncestor(cwd, parent.landing, head))) landed.push(parent)
  const pending = [...open, ...landed]
  if (pending.length === 0) return undefined
  const present = await obtain(
    cwd,
    tips,
    pending.flatMap((parent) => [parent.head, ...parent.former]),
  )
  const known: string[] = []
  for (const parent of pending) {
    const isHeld = present.includes(parent.head) && (await isAncestor(cwd, parent.head, head))
    known.push(...[parent.head, ...(isHeld ? [] : parent.former)].filter((commit) => present.includes(commit)))
  }
  const base = landed.length > 0 ? tips.base : await mergeBase(cwd, tips.base, head)
  const wanted = await independent(cwd, [...open.map((parent) => parent.head), base])
  const footing = { wanted, known, open, landed, join: await join(cwd, wanted, head) }
  if ('commit' in footing.join && footing.join.isHeld) return { ...footing, from: footing.join.commit }
  const forks = split(await git(cwd, ['merge-base', '--all', head, tips.base, ...known]))
  const fork = await join(cwd, forks, head)
  return { ...footing, from: 'commit' in fork ? fork.commit : (forks[0] ?? base) }
}

/** The commit at which a head's own diff starts. */
export async function forkOf(cwd: string, tips: Tips, parents: ParentRef[] | undefined, head: string): Promise<string> {
  return (await footingOf(cwd, tips, parents, head))?.from ?? mergeBase(cwd, tips.base, head)
}

/** The head's own changes on top of `onto`, which for this merge descends from all that the head has of its parents. */
export async function restack(
  cwd: string,
  head: string,
  onto: string,
  { known }: Footing,
): ReturnType<typeof mergeTree> {
  return mergeTree(cwd, head, await scratchCommit(cwd, `${onto}^{tree}`, [...new Set([onto, ...known])], 'Parents'))
}

/**
 * What a worker is to merge, if no parent's own commit will do. After a squash or a rebase, git would not see what a
 * parent has taken back since the head took it in. This commit has the files of `onto`, and the history that shows it.
 */
export async function commitToMerge(
  cwd: string,
  head: string,
  { wanted, known }: Footing,
): Promise<string | undefined> {
  const parents = await independent(cwd, [...wanted, ...known])
  if (parents.every((commit) => wanted.includes(commit))) return undefined
  const onto = await join(cwd, wanted, head)
  if ('clash' in onto) return undefined
  return commitTree(cwd, `${onto.commit}^{tree}`, parents, 'Merge the earlier commits of the changes under this one')
}

/** The files in which a worker's plain merge of a parent, made since `start`, has kept what that parent took back. */
export async function keptFromParents(
  cwd: string,
  tips: Tips,
  parents: ParentRef[],
  start: string,
  head: string,
): Promise<string[]> {
  const kept = new Set<string>()
  for (const parent of parents.filter(({ former }) => former.length > 0)) {
    const onto = parent.landing ?? parent.head
    const footing = await footingOf(cwd, tips, [parent], start)
    if (!footing || !(await isAncestor(cwd, onto, head))) continue
    const [plain, right] = [await mergeTree(cwd, start, onto), await restack(cwd, start, onto, footing)]
    const edited = new Set(await changedFiles(cwd, plain.tree, head))
    for (const file of await changedFiles(cwd, plain.tree, right.tree))
      if (!edited.has(file) && !plain.conflicts.includes(file)) kept.add(file)
  }
  return [...kept]
}

/** A descendant of the head that follows its parents, or the files that conflict. */
export async function follow(
  cwd: string,
  { branch, baseName }: Tips,
  head: string,
  footing: Footing,
): Promise<{ head: string } | { conflicts: string[] }> {
  const onto = await join(cwd, footing.wanted, head, commitTree)
  if ('clash' in onto) return { conflicts: onto.clash }
  if (onto.isHeld) return { head }
  if (await isAncestor(cwd, head, onto.commit)) return { head: onto.commit }
  const { tree, conflicts } = await restack(cwd, head, onto.commit, footing)
  if (conflicts.length > 0) return { conflicts }
  const names = [...footing.open.map((parent) => parent.branch), ...(footing.landed.length > 0 ? [baseName] : [])]
  return { head: await commitTree(cwd, tree, [head, onto.commit], `Merge ${names.join(' and ')} into ${branch}`) }
}

/** The Mind's own commits change nothing that a task builds on. */
export async function differsInCode(repo: Repo, from: string, to: string): Promise<boolean> {
  return (await changedFiles(repo.path, from, to)).some((file) => !repo.isMind || !isMindFile(file))
}

/** Where a stacked task's session starts, given where it would without parents. A conflict is left to its worker. */
export async function startOnParents(repo: Repo, tips: Tips, start: string, stack?: Stack): Promise<string> {
  const parents = stack?.parents.filter((parent) => parent.repo === repo.name) ?? []
  if (start !== tips.base) {
    const footing = await footingOf(repo.path, tips, parents, start)
    const followed = footing && (await follow(repo.path, tips, start, footing))
    return followed && 'head' in followed ? followed.head : start
  }
  const open = parents.filter(({ landing }) => landing === null)
  const heads = open.map(({ head }) => head)
  if (heads.length === 0) return start
  await obtain(repo.path, tips, heads)
  const mayNeedBase = stack?.hasMergedBlockers || open.length < parents.length
  const fork = mayNeedBase && (await git(repo.path, ['merge-base', start, ...heads]))
  // A branch that has been published can only move forward.
  const needsBase = tips.published !== undefined || (fork && (await differsInCode(repo, fork, start)))
  const joined = await join(
    repo.path,
    await independent(repo.path, needsBase ? [...heads, start] : heads),
    start,
    commitTree,
  )
  if ('commit' in joined) return joined.commit
  const names = [...open.map(({ branch }) => branch), ...(needsBase ? [tips.baseName] : [])].join(' and ')
  throw new Failure(
    'conflict',
    `${repo.name}: the task builds on ${names}, which conflict in ${joined.clash.join(', ')}. ` +
      'Merge one of them, and send the other back.',
  )
}
