import type { StackStatus } from '../../events/stack.js'
import { shortCommit } from '../../text/wording.js'
import { branchPrefix, type Tips } from '../git/branches.js'
import { isAncestor } from '../git/history.js'
import { commitToMerge, differsInCode, type Footing, restack } from '../git/stack.js'
import type { ChangeRef, Repo } from '../ports/repos.js'

/** A pull request has one base, so the merge of several parents gets a branch, which never moves. */
export function joinBranchOf(commit: string): string {
  return `${branchPrefix}base-${shortCommit(commit)}`
}

/** A stacked change's diff may start at a parent's commit, which the base never had and so has not dropped. */
export function formerBaseOf({ from, parents }: ChangeRef): string | undefined {
  return parents?.length ? undefined : from
}

/** The branch that a head's pull request belongs against. */
export function targetOf(footing: Footing | undefined, baseName: string): string {
  if (!footing) return baseName
  const { wanted, join, open } = footing
  if (wanted.length === 1) return open.find(({ head }) => head === wanted[0])?.branch ?? baseName
  return 'commit' in join && join.isHeld ? joinBranchOf(join.commit) : (open[0]?.branch ?? baseName)
}

interface Stacked {
  stack: StackStatus
  conflicts: string[]
  /** The parents' heads that the change lacks, if following them would change its files; else null. */
  unchecked: string[] | null
}

export async function stackStatus(repo: Repo, tips: Tips, head: string, footing: Footing): Promise<Stacked> {
  const { from, join, open, landed } = footing
  const stack: StackStatus = { from, target: targetOf(footing, tips.baseName), outdated: false, lacks: [], clash: [] }
  if ('commit' in join && join.isHeld) return { stack, conflicts: [], unchecked: null }
  const moved: typeof open = []
  for (const parent of [...open, ...landed])
    if (!footing.known.includes(parent.head) || !(await isAncestor(repo.path, parent.head, head))) moved.push(parent)
  const lacks = [
    ...moved.filter(({ landing }) => landing === null).map(({ branch, head }) => ({ branch, head })),
    ...(landed.length > 0 ? [{ branch: tips.baseName, head: tips.base }] : []),
  ]
  const [outdated, unchecked] = [{ ...stack, outdated: true, lacks }, moved.map((parent) => parent.head)]
  if ('clash' in join) return { stack: { ...outdated, clash: join.clash }, conflicts: [], unchecked }
  const { tree, conflicts } = await restack(repo.path, head, join.commit, footing)
  const toMerge = conflicts.length > 0 && (await commitToMerge(repo.path, head, footing))
  if (toMerge) outdated.lacks = lacks.map(({ branch }) => ({ branch, head: toMerge }))
  return { stack: outdated, conflicts, unchecked: (await differsInCode(repo, head, tree)) ? unchecked : null }
}
