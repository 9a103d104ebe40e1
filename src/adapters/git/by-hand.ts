// What a person has done to a task's branch or its merge, with git and behind our back.
import { limits } from '../../limits.js'
import { branchPrefix, type Tips } from './branches.js'
import { changedFiles, commitOf, isAncestor, log } from './history.js'
import { overlapping, type Span } from './landing.js'
import { tryGit } from './run.js'

/** The local branch's tip, if it has commits that the remote never had. What the remote had and lost was taken out. */
export async function unpushedTip(cwd: string, tips: Tips): Promise<string | undefined> {
  const { remote, branch, published, local } = tips
  if (!local || !published) return local?.commit
  if (await isAncestor(cwd, local.commit, published)) return undefined
  const lastShared = await tryGit(cwd, ['merge-base', '--fork-point', `refs/remotes/${remote}/${branch}`, local.commit])
  return lastShared.stdout.trim() === local.commit ? undefined : local.commit
}

/**
 * A commit of the base that is nothing but some of an unlanded span's files, as the span has them. Another task that
 * happens to make the same edit is no person's choice.
 */
export async function findPartialLanding(cwd: string, span: Span, { base, branch }: Tips): Promise<string | undefined> {
  const files = new Set(await changedFiles(cwd, span.from, span.head))
  if (files.size < 2) return undefined
  for (const commit of (await overlapping(cwd, span, base)).slice(0, limits.landingCandidates)) {
    const taken = await changedFiles(cwd, `${commit}^`, commit)
    if (!taken.every((file) => files.has(file))) continue
    if ((await changedFiles(cwd, commit, span.head)).some((file) => taken.includes(file))) continue
    const [parents = '', message = ''] = (await log(cwd, ['%P', '%B'], ['-1', commit])).flat()
    if (!parents.includes(' ') && (message.includes(branch) || !message.includes(branchPrefix))) return commit
  }
  return undefined
}

/** A commit that nothing refers to any more may be gone altogether. */
export async function hasLost(cwd: string, base: string, commit: string): Promise<boolean> {
  return !(await commitOf(cwd, commit)) || !(await isAncestor(cwd, commit, base))
}
