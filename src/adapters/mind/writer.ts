import type { Config } from '../../documents/config.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { tryGit } from '../git/run.js'
import { trySignature } from '../git/write.js'
import type { MindWrite, MindWriter, Traces } from '../ports/mind.js'
import { advanceCheckout } from './advance-checkout.js'
import { fetchTarget, ownTarget, type Target } from './branch.js'
import { inTheWay } from './checkout.js'
import { copiesOf } from './copies.js'
import { followBase } from './follow.js'
import { anchorsAt, workerEditsAt } from './history.js'
import { fetchingFolderOf, hasOwnBranch } from './own-branch.js'
import { deliver, type Published, publish, unreachableReason } from './publish.js'
import { keep, releaseKept } from './refs.js'
import { syncOwnBranch, withFolderLock } from './sync.js'
import { openTip, type TipBuilder } from './tree.js'

type Draft = Parameters<MindWriter['write']>[1]

interface Progress {
  target: Target
  advice: string | null
}

export function openMindWriter(root: string, warn: (message: string) => void = () => {}): MindWriter {
  const isOwn = hasOwnBranch(root)
  return {
    advanceCheckout: async (branch, commit) => (isOwn ? null : advanceCheckout(root, branch, commit)),
    write: (config, draft) =>
      isOwn
        ? withFolderLock(root, () => writeOwnBranch(root, config, draft, warn))
        : write(root, () => fetchTarget(root, config), draft),
    sync: async (publish) => (isOwn ? withFolderLock(root, () => syncOwnBranch(root, warn, publish)) : undefined),
    traces: (config, slot) => traces(root, config, slot),
    copies: (config) => copiesOf(root, config),
    diagnose: (config) => diagnose(root, config),
  }
}

async function traces(root: string, config: Config, slot: string): Promise<Traces> {
  const { tip, base } = await fetchTarget(root, config)
  const tips = [tip ?? [], base ?? []].flat()
  const anchors = (await anchorsAt(root, tips, slot)).map(({ seq, hash, commit }) => ({ seq, hash, commit }))
  return { anchors, workerEdits: await workerEditsAt(root, tips) }
}

function rejectionOf({ branch }: Target, result: Exclude<Published, 'advanced'>): [code: string, why: string] {
  if (result === 'moved') return ['base-moving', `${branch} kept moving. Run \`shiftledger commit\` again.`]
  return 'refused' in result ? ['push-refused', result.refused] : [result.failed.code, result.failed.reason]
}

/** Where the remote will not have it, the commit is made here, and a later one takes it along. */
async function writeOwnBranch(
  root: string,
  config: Config,
  draft: Draft,
  warn: (message: string) => void,
): Promise<MindWrite> {
  const isAlone = (await syncOwnBranch(root, warn)) !== undefined
  const written = await write(
    root,
    () => (isAlone ? ownTarget(root) : fetchTarget(root, config)),
    async (tree) => {
      const drafted = await draft(tree)
      // Nobody pulls here, so an emptied folder needs no placeholder.
      return drafted && { ...drafted, edits: drafted.edits.filter(({ path }) => !path.endsWith('/.gitkeep')) }
    },
  )
  if (written.outcome === 'rejected' || (written.outcome === 'unchanged' && !isAlone)) return written
  return { ...written, advice: (await syncOwnBranch(root, warn)) ?? null }
}

async function write(root: string, findTarget: () => Promise<Target>, draft: Draft): Promise<MindWrite> {
  for (let attempt = 1; ; attempt++) {
    const fetched = await findTarget()
    const start = await followBase(root, fetched)
    const { target, advice } = await catchUp(root, fetched, start)
    const builder = await openTip(root, target, start)
    const drafted = await draft(builder.tree)
    if (!drafted) return { outcome: 'unchanged', branch: target.branch, advice }
    const commit = await builder.commit(drafted)
    const result = await publish(root, target, commit)
    if (result === 'advanced') {
      return {
        outcome: 'committed',
        branch: target.branch,
        commit,
        advice: await finish(root, target, builder, commit),
      }
    }
    if (result === 'moved' && attempt < limits.gitAttempts) continue
    const [code, why] = rejectionOf(target, result)
    const ref = await keep(root, commit, drafted.message)
    return { outcome: 'rejected', commit, code, reason: `${why} The commit is kept as ${ref}.` }
  }
}

/** What follows a commit. Returns what is left for the person to do. */
async function finish(root: string, target: Target, builder: TipBuilder, commit: string): Promise<string | null> {
  await releaseKept(root, commit)
  if (target.remote === null) return deliver(root, target, commit)
  const files = await inTheWay(root, builder.divergence, commit)
  return files.length > 0 ? `Commit or undo your edits to ${files.join(', ')} before you pull.` : null
}

/** Does what an earlier writer left undone, because it was killed or the checkout was in its way. */
async function catchUp(root: string, target: Target, start: string | undefined): Promise<Progress> {
  if (start && target.tip) await releaseKept(root, start)
  if (!start || target.remote !== null || start === target.base) return { target, advice: null }
  if (start !== target.tip && (await publish(root, target, start)) !== 'advanced') return { target, advice: null }
  return { target: { ...target, tip: start }, advice: await deliver(root, target, start) }
}

/** A dry run proves the address and the right to push. A branch's protection shows only in a real push. */
async function diagnose(root: string, config: Config): Promise<string | undefined> {
  try {
    await trySignature(root)
    const target = await fetchTarget(root, config)
    if (target.unreachable) return unreachableReason(target, target.unreachable.reason)
    if (target.unseeded) return `${target.unseeded} has no branch ${target.baseName}. Push it once.`
    if (target.remote === null) return undefined
    const probe = `${target.tip ?? target.base}:refs/heads/${target.branch}`
    const { error } = await tryGit(fetchingFolderOf(root), [
      'push',
      '--dry-run',
      '--no-verify',
      '--no-signed',
      target.remote,
      probe,
    ])
    return error && unreachableReason(target, error)
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    return error.message
  }
}
