// A candidate is a change as it would land. No ref holds it, and it is never pushed.
import { shortCommit } from '../../text/wording.js'
import type { Built, ChangeRef, Repo } from '../ports/repos.js'
import { fetchTips } from './branches.js'
import { mergeTree, treeOf } from './history.js'
import { differsInCode } from './stack.js'
import { scratchCommit } from './write.js'

export async function buildCandidate(repo: Repo, change: ChangeRef, after?: string): Promise<Built> {
  const [cwd, { head }] = [repo.path, change]
  const { base } = await fetchTips(repo, { base: change.base })
  const onto = after ?? base
  // An earlier candidate has the files of the merges made since, and not their commits, which this head may be built on.
  const ours = after ? await scratchCommit(cwd, `${after}^{tree}`, [...new Set([after, base])], 'Train') : base
  const { tree, conflicts } = await mergeTree(cwd, ours, head)
  const message = `Merge ${change.branch} into ${shortCommit(onto)}`
  return {
    onto,
    conflicts,
    commit: conflicts.length > 0 ? head : await scratchCommit(cwd, tree, [onto, head], message),
  }
}

/**
 * Whether merging the head into the base is just the change that was judged, the Mind's files aside. The same result from
 * another start would land edits that no control has seen.
 */
export async function landsAs(
  repo: Repo,
  base: string,
  head: string,
  { commit, onto }: Pick<Built, 'commit' | 'onto'>,
): Promise<boolean> {
  const { tree, conflicts } = await mergeTree(repo.path, base, head)
  if (conflicts.length > 0) return false
  const judged = await treeOf(repo.path, commit)
  // It may have been pruned, or built on another host.
  if (judged === undefined) return false
  return !(await differsInCode(repo, judged, tree)) && !(await differsInCode(repo, onto, base))
}
