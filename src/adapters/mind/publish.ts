import type { FailureCause } from '../../events/values.js'
import { causeOf, Failure } from '../../failure.js'
import { oneLine } from '../../text/printable.js'
import { shellWord } from '../../text/shell.js'
import { type Advance, advance, fastForward, push } from '../git/advance.js'
import { commitOf, currentBranch, isAncestor } from '../git/history.js'
import { tryWrite } from '../git/write.js'
import type { Target } from './branch.js'
import { fetchingFolderOf } from './own-branch.js'
import { setOwnRef } from './refs.js'

const tryAgain = 'then run `shiftledger commit`.'

export function unreachableReason({ remote }: Target, error: string): string {
  return `${remote} could not be used: ${oneLine(error)} Make fetch and push work there with no prompt, ${tryAgain}`
}

function refusedReason({ branch }: Target, said: string): string {
  const mend = 'name another in shiftledger.yaml, as `mind: { branch: shiftledger-records }`'
  return `${oneLine(said)}. If ${branch} is protected, ${mend}, ${tryAgain}`
}

export type Published = Advance | { failed: { code: string; reason: string } }

function failedWith(target: Target, { code, reason }: FailureCause): Published {
  return { failed: { code: code === 'git-login' ? code : 'unreachable', reason: unreachableReason(target, reason) } }
}

async function pushTo(root: string, remote: string, target: Target, commit: string): Promise<Published> {
  if (target.unreachable) return failedWith(target, target.unreachable)
  try {
    const pushed = await push(fetchingFolderOf(root), remote, commit, target.branch)
    return typeof pushed === 'string' ? pushed : { refused: refusedReason(target, pushed.refused) }
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    return failedWith(target, causeOf(error))
  }
}

/** The one step that serialises writers: it fails unless the branch is still where it was fetched. */
export async function publish(root: string, target: Target, commit: string): Promise<Published> {
  if (target.remote !== null) return pushTo(root, target.remote, target, commit)
  const isCheckedOut = (await currentBranch(root)) === target.branch
  if (isCheckedOut && target.tip) return advance(root, null, target.branch, target.tip, commit)
  return (await setOwnRef(root, `refs/heads/${target.branch}`, commit, target.tip ?? '')) ? 'advanced' : 'moved'
}

async function createBase(root: string, baseName: string, commit: string): Promise<Advance> {
  const isUnborn = (await currentBranch(root)) === baseName
  const { error } = isUnborn
    ? await fastForward(root, commit)
    : await tryWrite(root, ['update-ref', `refs/heads/${baseName}`, commit, ''])
  return error === undefined ? 'advanced' : { refused: error }
}

async function advanceBase(root: string, baseName: string, commit: string): Promise<Advance> {
  const base = await commitOf(root, `refs/heads/${baseName}`)
  if (base === undefined) return createBase(root, baseName, commit)
  if (await isAncestor(root, commit, base)) return 'advanced'
  return (await isAncestor(root, base, commit)) ? advance(root, null, baseName, base, commit) : 'moved'
}

/** With no remote: fast-forwards the person's branch to a commit, or says what they must run instead. */
export async function deliver(root: string, target: Target, commit: string): Promise<string | null> {
  const { baseName, branch, unseeded } = target
  let result = await advanceBase(root, baseName, commit)
  // Another writer may have delivered a later commit, which holds this one.
  if (result === 'moved') result = await advanceBase(root, baseName, commit)
  if (result === 'advanced') {
    const command = `git push -u ${unseeded} ${shellWord(baseName)}`
    return unseeded ? `${unseeded} has no ${baseName} yet, so the commit is only here. Publish it: ${command}` : null
  }
  const why = result === 'moved' ? `${baseName} moved meanwhile.` : oneLine(result.refused)
  return `The commit is on ${branch}. ${why} With your own edits committed, run on ${baseName}: git merge ${branch}`
}
