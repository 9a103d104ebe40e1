import type { FinishedWork } from '../../rules/shift/merged-work.js'
import { joinBranchOf } from '../forges/stack-status.js'
import type { MergedBranch, Repo } from '../ports/repos.js'
import { branchOf, branchPrefix, defaultBase, fetchBranches, readRefs, remoteOf } from './branches.js'
import { commitOf, isAncestor } from './history.js'
import { findLanding } from './landing.js'
import { git } from './run.js'
import { write } from './write.js'

async function hasLanded(cwd: string, { from, head, commit }: FinishedWork, base: string): Promise<boolean> {
  if (!(await commitOf(cwd, head))) return false
  if (await isAncestor(cwd, head, base)) return true
  if (commit === undefined) return (await findLanding(cwd, { from, head }, base)) !== undefined
  return (await commitOf(cwd, commit)) !== undefined && isAncestor(cwd, commit, base)
}

export async function mergedBranches(repo: Repo, works: FinishedWork[]): Promise<MergedBranch[]> {
  const [cwd, remote] = [repo.path, await remoteOf(repo)]
  const usual = repo.base ?? (await defaultBase(repo, remote))
  const bases = [...new Set(works.map(({ base }) => base ?? usual))]
  if (remote !== null) await fetchBranches(cwd, remote, [...bases, branchPrefix])
  const shared = remote === null ? 'refs/heads/' : `refs/remotes/${remote}/`
  const refs = await readRefs(cwd, [`refs/heads/${branchPrefix}`, ...[branchPrefix, ...bases].map((it) => shared + it)])
  const found: MergedBranch[] = []
  const landed: string[] = []
  for (const work of works) {
    const [branch, base] = [branchOf(work.task), refs.get(shared + (work.base ?? usual))?.commit]
    const [here, there] = [refs.get(`refs/heads/${branch}`), remote === null ? undefined : refs.get(shared + branch)]
    if (!(here ?? there) || !base || !(await hasLanded(cwd, work, base))) continue
    landed.push(work.head)
    const isCovered = async (tip: string | undefined): Promise<boolean> =>
      tip === undefined || (await isAncestor(cwd, tip, work.head)) || isAncestor(cwd, tip, base)
    const hasMoved = !(await isCovered(here?.commit)) || !(await isCovered(there?.commit))
    const kept = hasMoved
      ? 'it has moved past what merged'
      : here?.checkedOutAt && `it is checked out at ${here.checkedOutAt}`
    found.push({
      branch,
      ...(here && { local: here.commit }),
      ...(there && remote && { remote: { name: remote, tip: there.commit } }),
      ...(!(await isAncestor(cwd, work.head, base)) && { squashed: work.head }),
      ...(kept && { kept }),
    })
  }
  for (const [name, { commit }] of refs) {
    if (remote === null || name !== shared + joinBranchOf(commit)) continue
    const holders = await Promise.all(landed.map((head) => isAncestor(cwd, commit, head)))
    if (holders.includes(true)) found.push({ branch: joinBranchOf(commit), remote: { name: remote, tip: commit } })
  }
  return found
}

export async function deleteBranch({ path }: Repo, { branch, local, remote, squashed }: MergedBranch): Promise<void> {
  const name = `refs/heads/${branch}`
  // The ledger names this commit, and `show` and `revert` need it after git has collected its garbage.
  if (squashed) await write(path, ['update-ref', `refs/shiftledger/merged/${squashed}`, squashed])
  if (remote) {
    const plain = ['--quiet', '--no-verify', '--no-signed', '--no-follow-tags']
    await git(path, ['push', ...plain, `--force-with-lease=${name}:${remote.tip}`, remote.name, `:${name}`])
  }
  if (local) await write(path, ['update-ref', '-d', name, local])
}
