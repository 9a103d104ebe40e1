// What would waste a session, or base it on the wrong commit. `doctor` looks, and so does a task's first checkout.
import { Failure, messageOf } from '../../failure.js'
import { plural } from '../../text/wording.js'
import type { Repo } from '../ports/repos.js'
import { branchPrefix, fetchBranches, fetchTips, readRefs, type Tips } from './branches.js'
import { git } from './run.js'

const blocker = branchPrefix.slice(0, -1)

/** The branches `a` and `a/b` cannot both exist. */
async function refuseBlockingBranch({ path }: Repo, { remote }: Tips, signal?: AbortSignal): Promise<void> {
  const [local, tracking] = [`refs/heads/${blocker}`, `refs/remotes/${remote}/${blocker}`]
  const refuse = (where: string, mend: string): Failure =>
    new Failure(
      'branch-in-use',
      `${where} has a branch named ${blocker}, so git can make no branch ${branchPrefix}TASK. In ${path}, run: ${mend}`,
    )
  const refs = await readRefs(path, [local, tracking])
  if (refs.has(local)) throw refuse(path, `git branch -m ${blocker} ${blocker}-old`)
  if (remote === null) return
  if ((await git(path, ['ls-remote', remote, local], { signal })) !== '') {
    const rename = `${remote}/${blocker}:refs/heads/${blocker}-old :${blocker}`
    throw refuse(`The remote ${remote}`, `git fetch ${remote} ${blocker}:${tracking} && git push ${remote} ${rename}`)
  }
  if (refs.has(tracking)) throw refuse(`What was last fetched from ${remote}`, `git update-ref -d ${tracking}`)
}

/** Nothing is ever pushed to a second remote, so a fork must first hold all that its base tracks. */
async function refuseStaleFork({ path }: Repo, tips: Tips, signal?: AbortSignal): Promise<void> {
  const { remote, base, baseName, tracked } = tips
  if (!tracked || tracked.remote === remote) return
  // One that cannot be reached is judged as it was last seen.
  await fetchBranches(path, tracked.remote, [tracked.branch], signal).catch(() => undefined)
  const upstream = `${tracked.remote}/${tracked.branch}`
  const gap = Number(
    await git(path, ['rev-list', '--count', '--ignore-missing', `refs/remotes/${upstream}`, `^${base}`]),
  )
  if (gap === 0) return
  throw new Failure(
    'stale-fork',
    `In ${path}, ${baseName} tracks ${upstream}, but work starts from ${remote}/${baseName}, which lacks ${plural(gap, 'commit')} of it. ` +
      `Bring the fork up to date: git push ${remote} ${upstream}:${baseName}. ` +
      `Or work on it as it is: git branch --set-upstream-to=${remote}/${baseName} ${baseName}`,
  )
}

/** A `path` inside some other repo, such as an empty folder where a clone should be, is no project of that repo. */
async function refuseUntrackedFolder({ path, folder }: Repo, { base, baseName }: Tips): Promise<void> {
  if (!folder || (await git(path, ['--literal-pathspecs', 'ls-tree', '-d', base, '--', folder])) !== '') return
  const mend = `Commit and push it, or mend the repo's "path".`
  throw new Failure('no-base', `${path}/${folder} is not a git repo, nor a folder of ${baseName} in ${path}. ${mend}`)
}

export async function refuseObstacles(repo: Repo, tips: Tips, signal?: AbortSignal): Promise<void> {
  await refuseUntrackedFolder(repo, tips)
  await refuseBlockingBranch(repo, tips, signal)
  await refuseStaleFork(repo, tips, signal)
}

/** Undefined too when the base cannot be fetched, which is another check's to say. */
export async function diagnoseObstacles(repo: Repo): Promise<string | undefined> {
  const tips = await fetchTips(repo, {}).catch(() => undefined)
  return tips && refuseObstacles(repo, tips).then(() => undefined, messageOf)
}
