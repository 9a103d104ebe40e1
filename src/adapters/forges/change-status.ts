import { isMindFile, mindPaths } from '../../documents/mind-files.js'
import type { ChangeStatus } from '../../events/merge.js'
import { limits, second } from '../../limits.js'
import { isoTime } from '../../text/wording.js'
import type { Tips } from '../git/branches.js'
import { findPartialLanding, hasLost, unpushedTip } from '../git/by-hand.js'
import { carryOver, type Dropped, findDropped, isCarriedOver, mendByHand } from '../git/dropped.js'
import { changedFiles, isAncestor, log, mergeBase, mergeTree } from '../git/history.js'
import { beforeLanding, findLanding, findRevert, holds } from '../git/landing.js'
import { type Footing, footingOf } from '../git/stack.js'
import type { ChangeRef, Repo } from '../ports/repos.js'
import { formerBaseOf, stackStatus } from './stack-status.js'

interface Landing {
  head: string
  commit: string
}

const unremarkable: Omit<ChangeStatus, 'state' | 'head'> = {
  behind: false,
  conflicts: [],
  checks: 'none',
  detail: '',
  labels: [],
  mindFiles: [],
  merge: null,
}

async function mindFilesBetween(repo: Repo, from: string, to: string): Promise<string[]> {
  return repo.isMind ? (await changedFiles(repo.path, from, to)).filter(isMindFile) : []
}

/** The head that we know comes first, since a later shift may have taken the branch further. */
async function landingOf(repo: Repo, change: ChangeRef, { base, published }: Tips): Promise<Landing | undefined> {
  const cwd = repo.path
  const commit = await findLanding(cwd, change, base)
  if (published === undefined || published === change.head) return commit ? { head: change.head, commit } : undefined
  if (commit) return { head: (await holds(cwd, commit, published)) ? published : change.head, commit }
  if (await isAncestor(cwd, published, change.head)) return undefined
  const amended = await findLanding(cwd, { from: change.from, head: published }, base)
  // A branch that was merely reset to the base is in the base too.
  const wasReset = amended === published && !(await isAncestor(cwd, change.head, published))
  return amended && !wasReset ? { head: published, commit: amended } : undefined
}

export async function mergedStatus(
  repo: Repo,
  change: ChangeRef,
  { head, commit }: Landing,
  base: string,
): Promise<ChangeStatus> {
  const span = { from: change.from, head }
  const [seconds] = (await log(repo.path, ['%ct'], ['-1', commit])).flat()
  const revertedBy = await findRevert(repo.path, span, commit, base, change.pullRequest?.number)
  const before = repo.isMind ? await beforeLanding(repo.path, span, commit) : commit
  return {
    ...unremarkable,
    state: 'merged',
    head,
    mindFiles: await mindFilesBetween(repo, before, commit),
    merge: { commit, at: isoTime(Number(seconds) * second), revertedBy: revertedBy ?? null },
  }
}

/** A plain merge of the base would keep what it dropped, so a conflict here is no repair for a worker. */
async function rewrittenStatus(
  repo: Repo,
  { branch }: ChangeRef,
  head: string,
  tips: Tips,
  dropped: Dropped,
): Promise<ChangeStatus> {
  const unpushed = await unpushedTip(repo.path, tips)
  const open: ChangeStatus = {
    ...unremarkable,
    state: 'open',
    head,
    behind: true,
    behindBy: [tips.base],
    droppedHistory: 'present',
    ...(unpushed && { unpushed }),
  }
  const carried = await carryOver(repo.path, tips, head, dropped)
  if ('obstacle' in carried) return { ...open, obstacle: `${carried.obstacle}. ${mendByHand(tips, branch)}` }
  return { ...open, mindFiles: await mindFilesBetween(repo, tips.base, carried.tree) }
}

/** The Mind's own commits void no evidence. */
async function commitsSince(repo: Repo, fork: string, base: string): Promise<string[]> {
  const paths = repo.isMind ? mindPaths.map((path) => `:(exclude)${path}`) : []
  const newest = ['--first-parent', `-${limits.landingCandidates}`, `${fork}..${base}`]
  return (await log(repo.path, ['%H'], newest, paths)).flat()
}

async function openStatus(repo: Repo, head: string, tips: Tips): Promise<ChangeStatus> {
  const { base } = tips
  const unpushed = await unpushedTip(repo.path, tips)
  const fork = await mergeBase(repo.path, base, head)
  const open: ChangeStatus = {
    ...unremarkable,
    state: 'open',
    head,
    mindFiles: await mindFilesBetween(repo, fork, head),
    ...(unpushed && { unpushed }),
  }
  if (fork === base) return open
  const behind = !repo.isMind || !(await changedFiles(repo.path, fork, base)).every(isMindFile)
  const { conflicts } = await mergeTree(repo.path, base, head)
  if (!behind) return { ...open, conflicts }
  const behindBy = await commitsSince(repo, fork, base)
  const partlyLanded = await findPartialLanding(repo.path, { from: fork, head }, tips)
  return { ...open, behind, behindBy, conflicts, ...(partlyLanded && { partlyLanded }) }
}

/** Until its parents have landed, it is compared with them and not with the base. */
async function stackedStatus(repo: Repo, head: string, tips: Tips, footing: Footing): Promise<ChangeStatus> {
  const [{ stack, conflicts, unchecked }, unpushed] = await Promise.all([
    stackStatus(repo, tips, head, footing),
    unpushedTip(repo.path, tips),
  ])
  const hasLanded = unchecked && footing.landed.length > 0
  const onBase = hasLanded ? await commitsSince(repo, await mergeBase(repo.path, tips.base, head), tips.base) : []
  return {
    ...unremarkable,
    state: 'open',
    head,
    stack,
    conflicts,
    behind: stack.outdated,
    ...(unchecked && { behindBy: [...onBase, ...unchecked] }),
    mindFiles: await mindFilesBetween(repo, stack.from, head),
    ...(unpushed && { unpushed }),
  }
}

async function unstackedStatus(repo: Repo, change: ChangeRef, head: string, tips: Tips): Promise<ChangeStatus> {
  const dropped = await findDropped(repo.path, tips, head, formerBaseOf(change))
  if (!dropped) return openStatus(repo, head, tips)
  if (!isCarriedOver(dropped)) return rewrittenStatus(repo, change, head, tips, dropped)
  return { ...(await openStatus(repo, head, tips)), droppedHistory: 'undone' }
}

export async function isMergeDropped(repo: Repo, { merge }: ChangeRef, { base }: Tips): Promise<boolean> {
  return !!merge && hasLost(repo.path, base, merge.commit)
}

/** All that git alone can say of a change. A branch that was deleted without landing is closed. */
export async function statusInGit(repo: Repo, change: ChangeRef, tips: Tips): Promise<ChangeStatus> {
  const landing = await landingOf(repo, change, tips)
  if (landing) return mergedStatus(repo, change, landing, tips.base)
  if (await isMergeDropped(repo, change, tips))
    return { ...unremarkable, state: 'closed', head: change.head, mergeDropped: true }
  if (tips.published === undefined) return { ...unremarkable, state: 'closed', head: change.head }
  const footing = await footingOf(repo.path, tips, change.parents, tips.published)
  if (footing) return stackedStatus(repo, tips.published, tips, footing)
  const seen = await unstackedStatus(repo, change, tips.published, tips)
  if (!change.parents?.length) return seen
  const from = await mergeBase(repo.path, tips.base, tips.published)
  return { ...seen, stack: { from, target: tips.baseName, outdated: false, lacks: [], clash: [] } }
}

/** Why the change, as it was just seen, is not the one that was asked to be merged. */
export function refuseByStatus(change: ChangeRef, seen: ChangeStatus, upToDate: boolean): string | undefined {
  if (seen.state === 'closed') return `${change.branch} was closed or deleted`
  // safeguard: merge: the forge has the same head
  if (seen.head !== change.head) return `${change.branch} has moved to ${seen.head}`
  if (seen.obstacle) return seen.obstacle
  if (!seen.merge && change.parents?.some(({ landing }) => landing === null)) return 'a change under it has not merged'
  if (seen.stack?.outdated) return 'it has not followed the changes under it'
  if (seen.conflicts.length > 0) return `it conflicts with ${change.base} in ${seen.conflicts.join(', ')}`
  if (upToDate && seen.changesRequestedBy) return `changes are requested by ${seen.changesRequestedBy.join(', ')}`
  const isCurrent = change.candidate ? !!seen.merge || seen.landsAs === change.candidate.commit : !seen.behind
  if (upToDate && !isCurrent) return `it is behind ${change.base}`
  return undefined
}
