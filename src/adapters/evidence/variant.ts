import { amendTree, type Entry } from '../git/trees.js'
import { scratchCommit } from '../git/write.js'

/** A path with what is to be there, or with nothing, to remove it. */
export type Replacement = [path: string, entry: Entry | undefined]

/** A commit, on no branch, that differs from another in these files. A run that asks git then sees a clean checkout. */
export async function commitVariant(cwd: string, commit: string, replacements: Replacement[]): Promise<string> {
  if (replacements.length === 0) return commit
  return scratchCommit(cwd, await amendTree(cwd, commit, replacements), [commit], 'A variant, for a control')
}
