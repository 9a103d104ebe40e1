import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { isMindFile } from '../../documents/mind-files.js'
import { shadowLog } from '../../projections/mind/shadow.js'
import { anchorsIn, trailerOf } from '../../projections/mind/trailer.js'
import { ledgersFolder } from '../../projections/mind/view.js'
import { inTemporaryFolder } from '../files.js'
import { changedFiles, currentBranch, log, mergeTree } from '../git/history.js'
import { git } from '../git/run.js'
import { amendTree, entriesOf } from '../git/trees.js'
import { commitTree, scratchCommit } from '../git/write.js'
import type { Target } from './branch.js'
import { forkOf } from './checkout.js'
import { anchorsAt } from './history.js'

/**
 * Both sides keep the lines they added to a record or the log. Any other conflict goes to the file's owner, and `onKept`
 * is told of each that goes to the person.
 */
export async function mergedTree(
  root: string,
  persons: string,
  ours: string,
  onKept?: (path: string) => void,
): Promise<string> {
  const { tree, conflicts } = await inTemporaryFolder(async (folder) => {
    const attributes = join(folder, 'attributes')
    await writeFile(attributes, `/${shadowLog} merge=union\n/batches/*.md merge=union\n`)
    return mergeTree(root, persons, ours, [`core.attributesFile=${attributes}`, 'merge.directoryRenames=false'])
  })
  if (conflicts.length === 0) return tree
  const [theirs, own] = [await entriesOf(root, persons, conflicts), await entriesOf(root, ours, conflicts)]
  const ownerOf = (path: string): typeof own => (path.startsWith(`${ledgersFolder}/`) ? own : theirs)
  for (const path of conflicts) if (ownerOf(path) === theirs) onKept?.(path)
  return amendTree(
    root,
    tree,
    conflicts.map((path) => [path, ownerOf(path).get(path)]),
  )
}

/** The newest commit under the watcher's that the person has since amended, rebased or dropped. */
async function discardedUnder(root: string, tip: string, base: string): Promise<string | undefined> {
  const commits = await log(root, ['%H', '%B'], ['--no-merges', '--topo-order', `${base}..${tip}`])
  return commits.find(([, message = '']) => anchorsIn(message).length === 0)?.[0]
}

/** The watcher's changes on top of a rewritten base. A merge would bring back what the person took out. */
async function carryOver(root: string, tip: string, base: string, discarded: string): Promise<string> {
  const rewritten = await scratchCommit(root, `${base}^{tree}`, [discarded], 'The base as it was rewritten')
  const tree = await mergedTree(root, rewritten, tip)
  if (tree === (await git(root, ['rev-parse', `${base}^{tree}`]))) return base
  const trailers = (await anchorsAt(root, [`${base}..${tip}`])).map(trailerOf)
  return commitTree(
    root,
    tree,
    [base],
    ['Carry the record of shifts over a rewritten branch', '', ...trailers].join('\n'),
  )
}

/** A branch that holds code of its own, or that the person works on, is theirs to merge. */
async function isOursAlone(root: string, { branch }: Target, fork: string, tip: string): Promise<boolean> {
  if ((await currentBranch(root)) === branch) return false
  return (await changedFiles(root, fork, tip)).every(isMindFile)
}

/** The commit to build on: the watcher's branch, with whatever people have committed to theirs since. */
export async function followBase(root: string, target: Target): Promise<string | undefined> {
  const { remote, tip, base, baseName, branch } = target
  if (!tip || !base) return tip ?? base
  const fork = await forkOf(root, tip, base)
  if (fork === base) return tip
  if (remote !== null && !(fork && (await isOursAlone(root, target, fork, tip)))) return tip
  if (fork === tip) return base
  const discarded = remote === null ? await discardedUnder(root, tip, base) : undefined
  if (discarded) return carryOver(root, tip, base, discarded)
  return commitTree(root, await mergedTree(root, base, tip), [base, tip], `Merge ${baseName} and ${branch}`)
}
