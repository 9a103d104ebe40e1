import { type Refusal, refusal } from '../../events/refusals.js'
import type { Task } from '../../events/task.js'
import { limits } from '../../limits.js'
import { checksOf, currentCheck, currentWitness, lacksBase } from '../../projections/evidence/lookups.js'
import { listDebris } from '../../projections/merge/left-out.js'
import { groundOf, refuseUnmergedParents } from '../../projections/merge/stack.js'
import { mergesTaken } from '../../projections/shift/counters.js'
import { hostOf } from '../../projections/shift/lookups.js'
import type { Change, Shift, TaskRecord } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/shift/task-status.js'
import { clip } from '../../text/printable.js'
import { refuseCommented } from '../comments/guards.js'
import {
  failureIn,
  refuseFailedWitness,
  refuseUnconvincing,
  refuseUngathered,
  refuseUntrusted,
} from '../evidence/guards.js'
import { unreadLinesOf } from '../lease/outbox.js'
import { refuseScope } from '../plan/eligibility.js'
import { refuseRevoked } from '../shift/autonomy.js'
import { refuseAction } from '../shift/grant.js'
import { graceOn, since } from '../shift/retry.js'
import { refuseHeart } from './heart.js'
import { lowestMergeCap, refuseEdited, refusePushedWindow, refuseUndone, refuseUnpushed } from './latest-word.js'

/** A fault that a worker could repair. */
export function refuseBroken(task: TaskRecord, change: Change): Refusal | undefined {
  const conflicts = change.seen?.conflicts ?? []
  // safeguard: merge: no conflict
  if (conflicts.length > 0)
    return refusal('conflict', clip(`it conflicts with ${groundOf(change)} in ${conflicts.join(', ')}`, 300))
  // safeguard: merge: no check is red
  if (checksOf(task, change) !== 'red') return undefined
  return refusal(
    'checks-red',
    `its checks are red: ${failureIn(currentCheck(task, change)?.output ?? change.seen?.detail ?? '')}`,
  )
}

/** A fault that goes to the person. */
export function refuseRejected(task: TaskRecord): Refusal | undefined {
  // safeguard: merge: it is not closed
  if (unmergedOf(task).some((change) => change.seen?.state === 'closed')) {
    return refusal('closed', 'its branch or pull request was closed without a merge')
  }
  return task.hold?.code === 'repair-limit' ? refusal(task.hold.code, task.hold.reason) : undefined
}

/** What a task's own file says against an unattended merge. */
export function refuseKindOfTask(task: Task, repos: number): Refusal | undefined {
  // safeguard: merge: the tier is not judge
  if (task.tier === 'judge') return refusal('needs-human', 'its tier is judge, so you decide')
  // safeguard: merge: it is no release
  if (task.type === 'release') return refusal('release', 'it is a release')
  // safeguard: merge: it changes one repo
  if (repos > 1) return refusal('several-repos', 'it changes several repos')
  return undefined
}

/** A merge that is tried again takes the place that it kept. */
function refuseOverCap(shift: Shift, task: TaskRecord): Refusal | undefined {
  const mergeCap = lowestMergeCap(shift, task)
  const taken = mergesTaken(shift) - Number(shift.mergesInDoubt.has(task.id))
  if (taken < mergeCap) return undefined
  if (mergeCap === 0) return refusal('merge-cap', 'merge-cap is 0, so you decide')
  const inDoubt = [...shift.mergesInDoubt.keys()].find((id) => id !== task.id)
  const cause = inDoubt ? `: the forge never answered about ${inDoubt}, which keeps one` : ''
  return refusal('merge-cap', `merge-cap is ${mergeCap}, and no place is left${cause}`)
}

/** What would land along with the task's work. */
function refuseForeign(shift: Shift, { debris = [], seen }: Change): Refusal | undefined {
  // safeguard: merge: no dropped history returns
  if (seen?.obstacle) return refusal('dropped-history', clip(seen.obstacle, 600))
  // safeguard: merge: no debris was committed
  if (shift.policy >= 2 && debris.length > 0)
    return refusal('debris', clip(`it may hold more or less than the task's work: ${listDebris(debris)}`, 300))
  return undefined
}

/** Why no witness and no check could make this change merge unattended. */
export function refuseCandidate(shift: Shift, task: TaskRecord, change: Change): Refusal | undefined {
  const persons =
    refuseForeign(shift, change) ??
    refuseKindOfTask(task.document, task.result?.changes.length ?? 0) ??
    // safeguard: merge: nothing stricter was said since
    refuseEdited(shift, task) ??
    // safeguard: merge: no person has undone it
    refuseUndone(shift, task) ??
    // safeguard: merge: no local commit is left behind
    refuseUnpushed(change)
  const [mindFile] = change.seen?.mindFiles ?? []
  if (persons) return persons
  // safeguard: merge: no decision was reported
  if (task.decisions.length > 0)
    return refusal('decision-taken', clip(`its worker took a decision: ${task.decisions[0]}`, 300))
  // safeguard: merge: no decision label
  if (change.seen?.labels.some((label) => /^decision[ _-]taken$/i.test(label))) {
    return refusal('decision-taken', 'its pull request is labelled decision-taken')
  }
  const untrusted = refuseCommented(shift, task, change) ?? refuseUntrusted(shift, task, change)
  if (untrusted) return untrusted
  const unread = unreadLinesOf(shift, task.id)
  // safeguard: merge: every line was read
  if (unread) return refusal('unread-lines', unread)
  // safeguard: merge: it leaves the Mind's files alone
  if (mindFile) return refusal('mind-files', `it changes the Mind's own file ${mindFile}`)
  const stacked = refuseUnmergedParents(shift, task)
  if (stacked) return stacked
  // safeguard: merge: the repo has a check
  if (change.checkedBy === 'nobody')
    return refusal('no-checks', `no check ran: the repo ${change.repo} has no \`check\` command`)
  return (
    // safeguard: cap: merge-cap
    refuseOverCap(shift, task) ??
    // safeguard: merge: the rule is not revoked
    refuseRevoked(shift.revoked, 'merge') ??
    // safeguard: merge: the task is in scope
    refuseScope(shift.brief, task.document)
  )
}

/** A labeler passes before the tests have even begun to report, so green means little at first. */
function isSettling(shift: Shift, { checkedBy, publishedAt, seen }: Change, host: string): boolean {
  const settlingTime = Math.max(graceOn(shift, host), limits.checksSettleMs)
  return checkedBy === 'forge' && since(publishedAt ?? '', Date.parse(seen?.at ?? '')) < settlingTime
}

/** A forge that is asked to merge what its own rules block may take that as leave to merge it later. */
function refuseBlocked({ seen }: Change): Refusal | undefined {
  if (seen?.needsPerson) return refusal('forge-needs-human', clip(`the forge needs you: ${seen.needsPerson}`, 300))
  return seen?.awaits ? refusal('forge-rules', clip(`the forge waits for ${seen.awaits}`, 300)) : undefined
}

function refuseUnverified(shift: Shift, task: TaskRecord, change: Change, host: string): Refusal | undefined {
  const awaited = change.seen?.detail ? `: ${change.seen.detail}` : ''
  // safeguard: merge: it is not behind
  if (lacksBase(change)) return refusal('behind', `it is behind ${change.base}`)
  // safeguard: train: none lands before those that it was judged with
  if (change.candidate?.base === null) return refusal('in-line', `it is in line behind ${change.candidate.after}`)
  // safeguard: merge: a witness passed on this head
  if (!currentWitness(task)?.passed) return refusal('not-witnessed', 'its latest commit has not been witnessed')
  // safeguard: merge: no check is pending
  if (checksOf(task, change) === 'pending')
    return refusal('checks-pending', clip(`its checks have not finished${awaited}`, 300))
  // safeguard: merge: a check ran
  if (checksOf(task, change) !== 'green') return refusal('no-checks', 'no check has run on it')
  // safeguard: merge: the checks have settled
  if (isSettling(shift, change, host))
    return refusal('checks-settling', 'its checks are green, but more may yet report')
  return undefined
}

/** Why the Mind takes no Shadow row until a person has seen to it. */
export function shadowObstacle({ commitFailure, committed }: Shift): string | undefined {
  if (commitFailure) return 'the last Mind commit failed'
  return committed?.problems.find(({ shadowRow }) => shadowRow)?.reason
}

export function refuseUnwritable(shift: Shift): Refusal | undefined {
  const obstacle = shadowObstacle(shift)
  return obstacle ? refusal('shadow-row', `its row in autonomy_log.md could not be written: ${obstacle}`) : undefined
}

/** A merge needs a Mind that takes its Shadow row, so the last one's row must be in. */
export function refuseUnlogged(shift: Shift): Refusal | undefined {
  const lastMerge = shift.merges.findLast((merge) => merge.by === 'watcher')
  if ((lastMerge?.seq ?? 0) <= (shift.committed?.head.seq ?? 0)) return undefined
  return refusal('shadow-row', 'the last merge is not in autonomy_log.md yet')
}

/** Whether something was observed by the tick that now holds the lock, and after the last merge. */
export function isFresh(shift: Shift, host: string, observed: { seq: number } | null): boolean {
  const { claim } = hostOf(shift, host)
  return !!claim && !!observed && observed.seq > Math.max(claim.seq, shift.merges.at(-1)?.seq ?? 0)
}

function hasHeart(shift: Shift, host: string): boolean {
  return hostOf(shift, host).settings?.heart === true
}

function refuseUnhealthy(shift: Shift, host: string): Refusal | undefined {
  // safeguard: merge: Heart is well
  return hasHeart(shift, host) && shift.heart ? refuseHeart(shift.brief, shift.heart) : undefined
}

function refuseBusyRepo(shift: Shift, change: Change): Refusal | undefined {
  // safeguard: merge: one at a time
  if (shift.merging.has(change.repo)) return refusal('in-line', `another merge into ${change.repo} is under way`)
  return undefined
}

/** These come last, so that Heart and the forge are asked only about a change that nothing else holds. */
function refuseOutdated(shift: Shift, change: Change, host: string): Refusal | undefined {
  // safeguard: merge: Heart was just read
  if (hasHeart(shift, host) && !isFresh(shift, host, shift.heart))
    return refusal('heart', 'Heart has not been read for this merge')
  // safeguard: merge: the forge was just asked
  if (!isFresh(shift, host, change.seen)) return refusal('unconfirmed', 'the forge has not been asked for this merge')
  return undefined
}

/** The guard ladder: why this change may not merge unattended now, or undefined when it may. */
export function refuseMerge(
  shift: Shift,
  task: TaskRecord,
  change: Change,
  host: string,
  now: number,
): Refusal | undefined {
  return (
    refuseRejected(task) ??
    refuseFailedWitness(task) ??
    refuseBroken(task, change) ??
    refuseUnconvincing(shift, task, change) ??
    refuseCandidate(shift, task, change) ??
    // safeguard: merge: the forge's own rules are met
    refuseBlocked(change) ??
    refuseUnverified(shift, task, change, host) ??
    refuseUngathered(shift, task, change) ??
    refuseUnhealthy(shift, host) ??
    // safeguard: merge: the grant is in force
    refuseAction(shift, host, now) ??
    // safeguard: merge: a pushed brief is in force too
    refusePushedWindow(task, now) ??
    refuseBusyRepo(shift, change) ??
    // safeguard: merge: the Mind can be written
    refuseUnwritable(shift) ??
    // safeguard: merge: the Shadow row is in
    refuseUnlogged(shift) ??
    refuseOutdated(shift, change, host)
  )
}
