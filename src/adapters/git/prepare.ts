import { existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { baseTip } from '../../events/evidence.js'
import type { Checkout } from '../../events/lease.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { shortCommit } from '../../text/wording.js'
import { ensureFolder, readOrEmpty } from '../files.js'
import type { Repo, Stack } from '../ports/repos.js'
import { privateFolderOf, removeAll } from '../sandbox/folders.js'
import { fastForward } from './advance.js'
import { branchOf, branchPrefix, fetchBranches, fetchTips, remoteOf, type Tips } from './branches.js'
import { withoutDropped } from './dropped.js'
import { fill } from './fill.js'
import { cleanMergeTree, commitOf, currentBranch, isAncestor } from './history.js'
import { reuseCheckout, setUpToKeep } from './kept/checkout.js'
import { notePassedOver, sortLeftovers } from './leftovers.js'
import { refuseObstacles } from './obstacles.js'
import { reclaimWorktree } from './private/reclaim.js'
import { discard } from './remove.js'
import { claimBranch, resumePoint } from './resume.js'
import { git } from './run.js'
import { setUpWorktree } from './set-up.js'
import { startOnParents } from './stack.js'
import { movedSubmodules, moveWorktree } from './submodules.js'
import {
  blankRecord,
  gitFolderOf,
  readRecord,
  uncommitted,
  unfinishedOperation,
  writeRecord,
} from './worktree-state.js'
import { scratchCommit, tryWrite } from './write.js'

async function addWorktree(repo: Repo, path: string, on: string[], start: string, signal: AbortSignal): Promise<void> {
  // `--force` takes over a path that was deleted but is still registered. `seal` reads the reflog.
  // Git would give the new worktree the cone of a sparse checkout.
  const settings = ['-c', 'core.logAllRefUpdates=true', '-c', 'core.sparseCheckout=false']
  const args = [...settings, 'worktree', 'add', '--quiet', '--force', ...on, path, start]
  const { error } = await tryWrite(repo.path, args, { signal, timeout: limits.setupMs })
  if (error !== undefined) throw new Failure('git', `${repo.name}: cannot make a worktree at ${path}: ${error}`)
}

/** Git locks a worktree with this reason until its files are all there. No worker has seen one that still has it. */
async function isHalfMade(path: string): Promise<boolean> {
  const folder = await gitFolderOf(path)
  const reason = folder && readOrEmpty(join(folder, 'locked'))
  return reason?.trim() === 'initializing'
}

/** A branch can be in one worktree only, and an earlier shift's may hold uncommitted work. */
async function reclaim(repo: Repo, branch: string, holder: string, path: string): Promise<void> {
  const isGone = !existsSync(holder) || (await readdir(holder)).length === 0
  if (isGone || (await isHalfMade(holder))) return discard(repo, holder)
  await reclaimWorktree(holder)
  const record = await readRecord(holder)
  if (record === undefined) {
    throw new Failure('branch-in-use', `${repo.name}: ${branch} is checked out at ${holder}. Switch branch there.`)
  }
  // What `setup` built may hold the old path, so it runs again.
  const inherited = record.furnished ? (await uncommitted(holder)).work.map(({ file }) => file) : record.inherited
  await writeRecord(holder, { ...record, furnished: false, inherited })
  await ensureFolder(dirname(path))
  await moveWorktree(repo.path, holder, path)
  await removeAll(privateFolderOf(holder))
}

async function startOf(repo: Repo, tips: Tips, stack?: Stack): Promise<string> {
  return startOnParents(repo, tips, await resumePoint(repo.path, tips), stack)
}

/** Brings a worktree that is on its branch up to date, unless that could disturb what is in it. */
async function catchUp(repo: Repo, path: string, branch: string, tips: Tips, stack?: Stack): Promise<void> {
  if ((await currentBranch(path)) !== branch || (await unfinishedOperation(path))) return
  const start = await startOf(repo, tips, stack)
  if (start === tips.local?.commit) return
  if (await isAncestor(path, 'HEAD', start)) await fastForward(path, start)
  else if ((await sortLeftovers(path, false)).work.length === 0)
    await tryWrite(path, ['reset', '--quiet', '--keep', start])
}

async function prepareOne(
  path: string,
  branch: string,
  repo: Repo,
  signal: AbortSignal,
  stack?: Stack,
): Promise<Checkout> {
  await reclaimWorktree(path)
  if (await isHalfMade(path)) await discard(repo, path)
  const tips = await fetchTips(repo, { branch }, signal)
  if (!tips.local && !tips.published) await refuseObstacles(repo, tips, signal)
  await claimBranch(repo, branch, path, tips)
  const holder = tips.local?.checkedOutAt
  if (holder && !(await gitFolderOf(path))) await reclaim(repo, branch, holder, path)
  const exists = (await gitFolderOf(path)) !== undefined
  const moved = (await readRecord(path)) ? await movedSubmodules(path) : []
  if (exists) await notePassedOver(path)
  if (exists) await catchUp(repo, path, branch, tips, stack)
  const start = exists ? await git(path, ['rev-parse', 'HEAD']) : await startOf(repo, tips, stack)
  if (!exists) await addWorktree(repo, path, ['--no-track', '-B', branch], start, signal)
  await fill(path, signal, moved)
  const record = (await readRecord(path)) ?? { ...blankRecord, branch }
  if (!record.furnished) await setUpWorktree(repo, path, record, signal)
  return { repo: repo.name, path, ...(repo.folder && { folder: repo.folder }), branch, start }
}

/** A task has one branch in a git repo, and a branch has one worktree. */
function refuseSharedBranch(repos: Repo[]): void {
  for (const repo of repos) {
    const other = repos.find(({ name, path }) => path === repo.path && name !== repo.name)
    if (!other) continue
    const mend = 'Name one of them in the task: its worker may change the whole repo.'
    throw new Failure('branch-in-use', `${repo.name} and ${other.name} are both in ${repo.path}. ${mend}`)
  }
}

export async function prepare(
  folder: string,
  task: string,
  repos: Repo[],
  signal: AbortSignal,
  stack?: Stack,
): Promise<Checkout[]> {
  refuseSharedBranch(repos)
  await ensureFolder(folder)
  const checkouts: Checkout[] = []
  for (const repo of repos)
    checkouts.push(await prepareOne(join(folder, repo.name), branchOf(task), repo, signal, stack))
  return checkouts
}

/** The work may have been done on another host. */
async function obtain(repo: Repo, commit: string, signal: AbortSignal): Promise<void> {
  if (await commitOf(repo.path, commit)) return
  const remote = await remoteOf(repo)
  if (remote !== null) await fetchBranches(repo.path, remote, [branchPrefix], signal)
  if (!(await commitOf(repo.path, commit))) throw new Failure('no-commit', `${repo.path} has no commit ${commit}.`)
}

async function mergedIntoBase(repo: Repo, head: string, tips: Tips): Promise<string> {
  const { base, baseName } = tips
  const carried = await withoutDropped(repo.path, tips, head)
  const commit = 'head' in carried ? carried.head : head
  if (await isAncestor(repo.path, base, commit)) return commit
  const tree = await cleanMergeTree(repo.path, base, commit, `Merging ${shortCommit(commit)} into ${baseName}`)
  return scratchCommit(repo.path, tree, [base, commit], `Merge ${shortCommit(commit)} into ${baseName}`)
}

export async function checkOut(
  folder: string,
  repo: Repo,
  commit: string,
  merged: boolean,
  signal: AbortSignal,
  keep = false,
): Promise<Checkout> {
  const path = join(folder, repo.name)
  const head = commit === baseTip ? (await fetchTips(repo, {}, signal)).base : commit
  await obtain(repo, head, signal)
  const tips = merged && (await fetchTips(repo, {}, signal))
  const start = tips ? await mergedIntoBase(repo, head, tips) : head
  await reclaimWorktree(path)
  if ((await readRecord(path))?.branch) throw new Failure('worktree-in-use', `${path} is a task's own worktree.`)
  // Whatever a run did to a kept checkout, a new one will do.
  if (!keep || !(await reuseCheckout(repo, path, start).catch(() => false))) {
    if ((await gitFolderOf(path)) !== undefined) await discard(repo, path)
    if (keep) await removeAll(folder)
    await addWorktree(repo, path, ['--detach'], start, signal)
    await fill(path, signal)
    await (keep ? setUpToKeep(repo, path, start, signal) : setUpWorktree(repo, path, blankRecord, signal))
  }
  return {
    repo: repo.name,
    path,
    ...(repo.folder && { folder: repo.folder }),
    branch: null,
    start,
    ...(tips && { base: tips.base }),
  }
}
