import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { shortCommit } from '../../text/wording.js'
import { advance } from '../git/advance.js'
import { fetchTips } from '../git/branches.js'
import { cleanMergeTree, isAncestor, log } from '../git/history.js'
import { asRefusal, runHooks } from '../git/hooks.js'
import { beforeLanding, findRevert } from '../git/landing.js'
import { commitTree, scratchCommit } from '../git/write.js'
import type { ChangeRef, Repo } from '../ports/repos.js'

interface Revert {
  commit: string
  title: string
  /** Why the base did not take the commit. */
  refused?: string
}

async function buildRevert(cwd: string, change: ChangeRef, landing: string, base: string): Promise<Revert> {
  const title = `Revert "${(await log(cwd, ['%s'], ['-1', landing])).flat().join('')}"`
  const message = `${title}\n\nThis reverts commit ${landing}.`
  // The undoing is made on the landing itself and then merged, which keeps all that came later.
  const undone = await scratchCommit(cwd, `${await beforeLanding(cwd, change, landing)}^{tree}`, [landing], message)
  const tree = await cleanMergeTree(cwd, base, undone, `Reverting ${shortCommit(landing)} on ${change.base}`)
  return { title, commit: await commitTree(cwd, tree, [base], message) }
}

/** Safe to repeat: a revert that is already on the base is returned. */
export async function revertOnBase(repo: Repo, change: ChangeRef, landing: string): Promise<Revert> {
  for (let attempt = 0; attempt < limits.gitAttempts; attempt++) {
    const { remote, base } = await fetchTips(repo, change)
    if (!(await isAncestor(repo.path, landing, base))) {
      throw new Failure(
        'not-merged',
        `${shortCommit(landing)} is not on ${change.base}, so there is nothing to revert.`,
      )
    }
    const earlier = await findRevert(repo.path, change, landing, base, change.pullRequest?.number)
    if (earlier !== undefined) return { commit: earlier, title: '' }
    const revert = await buildRevert(repo.path, change, landing, base)
    const { commit } = revert
    const outcome = await runHooks(repo, { commit, remote, branch: change.base }).then(
      () => advance(repo.path, remote, change.base, base, commit),
      asRefusal,
    )
    if (outcome !== 'moved') return outcome === 'advanced' ? revert : { ...revert, ...outcome }
  }
  throw new Failure('base-moving', `${change.base} kept moving, so nothing was reverted. Try again.`)
}
