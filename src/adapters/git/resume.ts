import { hash } from 'node:crypto'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { Failure } from '../../failure.js'
import { readJson } from '../files.js'
import type { Repo } from '../ports/repos.js'
import type { Tips } from './branches.js'
import { findPartialLanding, unpushedTip } from './by-hand.js'
import { rememberBase, withoutDropped } from './dropped.js'
import { changedFiles, isAncestor, mergeBase } from './history.js'
import { findLanding } from './landing.js'
import { commonFolderOf } from './repo-root.js'
import { commitTree } from './write.js'

/** The commit from which a task's next session should start. Nothing that only its branch holds is left behind. */
export async function resumePoint(cwd: string, tips: Tips): Promise<string> {
  const { base, baseName, remote, published } = tips
  rememberBase(cwd, tips)
  const head = (await unpushedTip(cwd, tips)) ?? published
  if (head === undefined || head === base) return base
  const carried = await withoutDropped(cwd, tips, head)
  // The worker may yet part the two. If it does not, the seal holds the task.
  if ('obstacle' in carried) return head
  if (carried.head !== head) return carried.head
  const from = await mergeBase(cwd, base, head)
  if (from !== head && (await findLanding(cwd, { from, head }, base)) === undefined) {
    const isEmpty = (await changedFiles(cwd, from, head)).length === 0
    if (from === base || !(isEmpty || (await findPartialLanding(cwd, { from, head }, tips)))) return head
    return commitTree(cwd, `${base}^{tree}`, [base, head], `Start again from ${baseName}`)
  }
  if (remote === null || published === undefined || (await isAncestor(cwd, published, base))) return base
  if (!(await isAncestor(cwd, published, head))) return published
  // A squash left the remote's branch outside the base. With it as a parent, the next push needs no force.
  return commitTree(cwd, `${base}^{tree}`, [base, published], `Start again from ${baseName}`)
}

/** The Mind whose task last worked on a branch, and where. */
interface Owner {
  mind: string
  worktree: string
}

function ownerFile({ path }: Repo, branch: string): string {
  return join(commonFolderOf(path) ?? path, 'shiftledger', 'owners', hash('sha256', branch))
}

/** A Mind that is no longer at its path has been moved or deleted, and holds nothing. */
function rivalIn(file: string, mind: string): Owner | undefined {
  const owner = readJson<Owner>(file)
  return owner && owner.mind !== mind && existsSync(owner.mind) ? owner : undefined
}

async function hasUnlandedWork(repo: Repo, tips: Tips): Promise<boolean> {
  return (await changedFiles(repo.path, tips.base, await resumePoint(repo.path, tips))).length > 0
}

/**
 * A branch is named for its task alone, so two Minds with one task id would take each other's work for their own.
 * The first keeps the branch while it has a worktree on it, or work that has not landed.
 */
export async function claimBranch(repo: Repo, branch: string, worktree: string, tips: Tips): Promise<void> {
  const { mind } = repo
  if (mind === undefined) return
  const file = ownerFile(repo, branch)
  const refuse = (rival: Owner, what: string): Failure =>
    new Failure(
      'branch-in-use',
      `${repo.name}: the Mind ${rival.mind} has a task of the same id, and ${branch} holds its ${what}. Rename one of the tasks.`,
    )
  const earlier = rivalIn(file, mind)
  if (earlier && (await hasUnlandedWork(repo, tips))) throw refuse(earlier, 'unmerged work')
  // One pass of the timer may start both, so nothing is awaited between this look and the claim.
  const rival = rivalIn(file, mind)
  if (rival && existsSync(rival.worktree)) throw refuse(rival, `worktree, ${rival.worktree}`)
  if (!tips.local?.checkedOutAt) mkdirSync(worktree, { recursive: true })
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, JSON.stringify({ mind, worktree } satisfies Owner))
}
