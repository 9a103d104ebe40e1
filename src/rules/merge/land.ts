import type { Thread } from '../../events/comments.js'
import type { ChangeStatus } from '../../events/merge.js'
import type { ProcessId } from '../../events/values.js'
import type { DataOf, NewEvent } from '../../events/vocabulary.js'
import { limits, minute, second } from '../../limits.js'
import { currentWitness } from '../../projections/evidence/lookups.js'
import { isLost } from '../../projections/hosts/fold.js'
import { changeOf, hostOf } from '../../projections/shift/lookups.js'
import type { Change, MergeIntent, Shift, TaskRecord } from '../../projections/shift/state.js'
import { recordThreads } from '../comments/answer.js'
import { decideDrop } from '../review/drop.js'
import { graceOn, since } from '../shift/retry.js'
import { holdsLock } from '../shift/tick-lock.js'
import { refuseMerge } from './guards.js'
import { coverageOf } from './heart.js'

export interface OnChange {
  task: string
  repo: string
}

/** A request whose reply was lost may still be carried out this much later. */
const lateMerge = 10 * minute

/** Takes a place under the cap, if the whole ladder still allows the merge. */
export function reserveMerge(
  shift: Shift,
  on: OnChange,
  by: { tick: string; holder: ProcessId },
  now: number,
): NewEvent[] {
  const { host } = by.holder
  const task = shift.tasks.get(on.task)
  const change = changeOf(shift, on)
  const witness = task && currentWitness(task)
  if (task?.phase !== 'finished' || !change || change.merge || !holdsLock(shift, host, by.tick, now)) return []
  if (refuseMerge(shift, task, change, host, now)) return []
  const reading = hostOf(shift, host).settings?.heart ? shift.heart : null
  const heart = reading && {
    verdict: reading.verdict,
    covered: coverageOf(shift.brief, reading).flatMap(({ reason, entry }) => (entry ? { reason, entry } : [])),
  }
  const judged = { head: change.head, ...(change.candidate && { candidate: change.candidate.commit }) }
  return [{ type: 'merge.reserved', data: { ...on, ...judged, ...by, witness: witness?.lease ?? '', heart } }]
}

/** False after a task's last session, and between two of them. A forge gives its times in whole seconds. */
function mayHaveHadWorker(shift: Shift, task: TaskRecord, at: number): boolean {
  const sessions = [...shift.leases.values()].filter((lease) => lease.task === task.id && lease.role === 'work')
  const next = sessions.find(({ end }) => !end || at <= Date.parse(end.at))
  return next !== undefined && (next === sessions[0] || Date.parse(next.granted.at) < at + second)
}

function mergerOf(
  shift: Shift,
  task: TaskRecord,
  change: Change,
  head: string,
  at: string,
): DataOf<'merge.landed'>['by'] {
  const intent = shift.merging.get(change.repo)
  const { reservation } = change
  if (intent?.task === task.id && intent.head === head) return intent.by
  if (shift.mergesInDoubt.get(task.id) === head) return 'watcher'
  if (reservation?.head === head && since(reservation.at, Date.parse(at)) < lateMerge) return 'watcher'
  return !change.seenOpen && mayHaveHadWorker(shift, task, Date.parse(at)) ? 'worker' : 'person'
}

/**
 * Whether the ledger alone shows that nobody acts on an intent any more, though its maker may live on. A host cannot
 * see another's processes, so their intents lapse as a tick's claim does.
 */
export function isLeftBehind(shift: Shift, { by, tick, holder, at }: MergeIntent, host: string, now: number): boolean {
  const hasLapsed = holder.host !== host && since(at, now) >= limits.tickClaimMs
  return (by === 'watcher' && tick === null) || isLost(shift, holder.host) || hasLapsed
}

interface Poll extends OnChange {
  polled: ChangeStatus
  threads?: Thread[] | undefined
  /** The ledger's head and the change's head before the look. */
  seq: number
  head: string
  /** Whoever then meant to merge it was gone. */
  actorGone: boolean
}

function settleUnmerged(shift: Shift, { task, repo, seq, actorGone, polled }: Poll, now: number): NewEvent[] {
  const intent = shift.merging.get(repo)
  if (intent?.task !== task || Math.max(intent.seq, intent.queuedSeq) > seq || !actorGone) return []
  if (polled.queued) return intent.queued ? [] : [{ type: 'merge.queued', data: { task, repo } }]
  const ejected = polled.checks === 'red' ? polled.detail : polled.needsPerson
  if (intent.queued && ejected !== undefined)
    return [{ type: 'merge.failed', data: { task, repo, reason: `it left the queue: ${ejected}` } }]
  // What the dead actor had sent may still be on its way.
  const isOver = intent.queued
    ? polled.queued === false || polled.state === 'closed' || polled.head !== intent.head
    : since(intent.at, now) >= graceOn(shift, intent.holder.host)
  return isOver
    ? [{ type: 'merge.failed', data: { task, repo, reason: 'the forge shows no merge', assumed: true } }]
    : []
}

/** They go before the status, so that no prefix of the ledger shows a fresh look without them. */
function noteThreads(
  shift: Shift,
  task: TaskRecord,
  { pullRequest }: Change,
  { repo, polled, threads }: Poll,
): NewEvent[] {
  return pullRequest && threads ? recordThreads(shift, task, { repo, pullRequest, head: polled.head, threads }) : []
}

function dropIfClosed(shift: Shift, { task, polled }: Poll): NewEvent[] {
  if (!polled.pullClosed || shift.policy < 2 || shift.tasks.get(task)?.phase !== 'finished') return []
  const ruling = decideDrop(shift, task, 'its pull request was closed')
  return 'code' in ruling ? [] : ruling
}

/** What a poll of the forge adds: what it saw, a merge or revert made elsewhere, or the end of a lost intent. */
export function recordPoll(shift: Shift, look: Poll, now: number): NewEvent[] {
  const { task: id, repo, polled } = look
  const task = shift.tasks.get(id)
  const change = changeOf(shift, look)
  if (!task || change?.head !== look.head || (change.seen?.seq ?? 0) > look.seq) return []
  const seen: NewEvent = { type: 'change.seen', data: { task: id, repo, ...polled } }
  const undone = (commit: string | null): NewEvent[] =>
    change.merge?.reverted ? [] : [{ type: 'merge.reverted', data: { task: id, repo, commit, pullRequest: null } }]
  if (polled.mergeDropped) return undone(null)
  if (!polled.merge)
    return change.merge
      ? []
      : [
          ...noteThreads(shift, task, change, look),
          seen,
          ...settleUnmerged(shift, look, now),
          ...dropIfClosed(shift, look),
        ]
  const { commit, at, revertedBy } = polled.merge
  const by = mergerOf(shift, task, change, polled.head, at)
  const landed: NewEvent = { type: 'merge.landed', data: { task: id, repo, head: polled.head, commit, by } }
  return [...(change.merge ? [] : [landed]), ...(revertedBy ? undone(revertedBy) : [])]
}

/** The outcome of our own merge, unless a look has recorded it meanwhile. */
export function recordMerge(
  shift: Shift,
  intent: OnChange & { seq: number; head: string; by: 'watcher' | 'person' },
  result: { commit: string } | { refused: string; code?: string } | { queued: true },
): NewEvent[] {
  const { task, repo, head, by } = intent
  if ('commit' in result) {
    const known = shift.merges.some((merge) => merge.task === task && merge.repo === repo && merge.seq > intent.seq)
    return known ? [] : [{ type: 'merge.landed', data: { task, repo, head, commit: result.commit, by } }]
  }
  if (shift.merging.get(repo)?.seq !== intent.seq) return []
  if ('queued' in result) return [{ type: 'merge.queued', data: { task, repo } }]
  return [
    { type: 'merge.failed', data: { task, repo, reason: result.refused, ...(result.code && { code: result.code }) } },
  ]
}
