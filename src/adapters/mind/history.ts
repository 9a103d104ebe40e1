import { mindPaths } from '../../documents/mind-files.js'
import { type Anchor, anchorsIn, trailerSlot } from '../../projections/mind/trailer.js'
import { ledgersFolder } from '../../projections/mind/view.js'
import { committerEnv, leaseOfCommitter } from '../environment.js'
import { commitOf, log, split } from '../git/history.js'
import { git } from '../git/run.js'
import { amendTree, entriesOf } from '../git/trees.js'
import { commitTree } from '../git/write.js'
import type { WorkerEdit } from '../ports/mind.js'

/**
 * The `Ledger-Head` trailers in some history, oldest first. A merge's message can quote a worker, so one counts only
 * in a commit that changes the ledgers' copies, and that no worker made.
 */
export async function anchorsAt(
  root: string,
  revisions: string[],
  slot?: string,
): Promise<(Anchor & { commit: string })[]> {
  if (revisions.length === 0) return []
  const wanted = ['--fixed-strings', `--grep=Ledger-Head: ${trailerSlot(slot ?? '')}`, '--no-merges', '--full-history']
  const order = ['--topo-order', '--reverse', '--no-follow']
  const commits = await log(root, ['%H', '%ce', '%B'], [...wanted, ...order, ...revisions], [ledgersFolder])
  return commits
    .filter(([, committer = '']) => leaseOfCommitter(committer) === undefined)
    .flatMap(([commit = '', , message = '']) => anchorsIn(message).map((anchor) => ({ ...anchor, commit })))
    .filter((anchor) => slot === undefined || anchor.slot === trailerSlot(slot))
}

export async function workerEditsAt(root: string, revisions: string[]): Promise<WorkerEdit[]> {
  if (revisions.length === 0) return []
  const byWorkers = ['--fixed-strings', `--committer=${committerEnv('').GIT_COMMITTER_EMAIL}`, '--no-mailmap']
  const wanted = [...byWorkers, '--no-merges', '--full-history', '--reverse', ...revisions]
  const edits: WorkerEdit[] = []
  for (const [commit = '', committer = ''] of await log(root, ['%H', '%ce'], wanted, mindPaths)) {
    const lease = leaseOfCommitter(committer)
    const names = ['diff-tree', '-r', '-z', '--root', '--no-commit-id', '--name-only', commit, '--', ...mindPaths]
    if (lease) edits.push({ commit, lease, files: split(await git(root, names), '\0') })
  }
  return edits
}

/** A commit on `tip` that puts back each file which stands as a worker's commit left it. `known` history is not searched. */
export async function withoutWorkerEdits(root: string, tip: string, known?: string): Promise<string> {
  const edits = await workerEditsAt(root, known ? [tip, `^${known}`] : [tip])
  if (edits.length === 0) return tip
  const original = await git(root, ['rev-parse', `${tip}^{tree}`])
  let tree = original
  for (const { commit, files } of edits.reverse()) {
    const at = (revision: string | undefined) => entriesOf(root, revision, files)
    const [now, left, before] = await Promise.all([at(tree), at(commit), commitOf(root, `${commit}^`).then(at)])
    const standing = files.filter((path) => now.get(path)?.id === left.get(path)?.id)
    tree = await amendTree(
      root,
      tree,
      standing.map((path) => [path, before.get(path)]),
    )
  }
  return tree === original ? tip : commitTree(root, tree, [tip], 'Undo what a worker changed in the Mind')
}
