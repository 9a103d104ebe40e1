import { existsSync } from 'node:fs'
import { readRefs } from './branches.js'
import { commitOf } from './history.js'
import { isBeingRebased } from './rebasing.js'
import { gitFailure, tryGit } from './run.js'
import { tryWrite } from './write.js'

/** `moved` means that someone else wrote to the branch first. A refusal with a code passes once a person is done. */
export type Advance = 'advanced' | 'moved' | { refused: string; code?: 'checkout-busy' }

/** A remote that is in trouble rejects pushes too, so only these reasons are taken for its answer. */
const knownRefusal =
  /declined|protected|\brule|permission|\bden(y|ied)\b|refusing to allow|not allowed|checked out|working directory has/i
const nameConflict = /exists; cannot create|refname conflict|directory.file conflict/

/**
 * A plain push, which only ever fast-forwards. Throws when the outcome is unknown. Git would run `pre-push` here, on
 * the person's files, so whoever pushes a task's work calls `runHooks` first.
 */
export async function push(cwd: string, remote: string, commit: string, branch: string): Promise<Advance> {
  const args = [
    'push',
    '--porcelain',
    '--no-verify',
    '--no-signed',
    '--no-follow-tags',
    remote,
    `${commit}:refs/heads/${branch}`,
  ]
  const { stdout, stderr, error } = await tryGit(cwd, args)
  if (error === undefined) return 'advanced'
  const summary = /^!\t.*\t(.*)$/m.exec(stdout)?.[1] ?? ''
  const isConflict = nameConflict.test(stderr + summary)
  const isRace = !isConflict && /cannot lock ref|incorrect old value/.test(stderr + summary)
  if (summary.startsWith('[rejected]') || isRace) return 'moved'
  const isRefusal = summary.startsWith('[remote rejected]') && (isConflict || knownRefusal.test(summary))
  if (!isRefusal) throw gitFailure(cwd, args, error)
  const said = [...stderr.matchAll(/^remote: (.*\S)/gm)].map(([, line]) => line)
  return { refused: [`${remote} refused the push to ${branch}: ${summary}`, ...said].join('\n') }
}

async function advanceLocal(cwd: string, branch: string, from: string, to: string): Promise<Advance> {
  const name = `refs/heads/${branch}`
  const ref = (await readRefs(cwd, [name])).get(name)
  if (ref?.commit !== from) return 'moved'
  if (await isBeingRebased(cwd, name)) return { refused: `${branch} is being rebased in ${cwd}`, code: 'checkout-busy' }
  // Moving the ref under a checkout would make the new commit look like staged edits that undo it.
  const { error } = existsSync(ref.checkedOutAt)
    ? await fastForward(ref.checkedOutAt, to)
    : await tryGit(cwd, ['update-ref', name, to, from])
  if (error === undefined) return 'advanced'
  if ((await commitOf(cwd, name)) !== from) return 'moved'
  return { refused: `${branch} could not be moved in ${ref.checkedOutAt || cwd}: ${error}`, code: 'checkout-busy' }
}

/** Git refuses if any uncommitted file, even an ignored one, is in the way. */
export function fastForward(checkout: string, to: string): Promise<{ error: string | undefined }> {
  const careful = ['--no-autostash', '--no-overwrite-ignore', '--no-verify-signatures', '--no-squash']
  return tryWrite(checkout, ['merge', '--quiet', '--ff-only', ...careful, to])
}

/** Moves a branch from one commit to its descendant, where others see it: on the remote or, without one, here. */
export function advance(
  cwd: string,
  remote: string | null,
  branch: string,
  from: string,
  to: string,
): Promise<Advance> {
  return remote === null ? advanceLocal(cwd, branch, from, to) : push(cwd, remote, to, branch)
}
