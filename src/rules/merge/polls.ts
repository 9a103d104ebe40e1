// When the forge is asked about a change: alone, or in one survey of all that nothing is happening to.

import type { NewEvent } from '../../events/vocabulary.js'
import { minute } from '../../limits.js'
import { threadsOf } from '../../projections/comments/lookups.js'
import { hasGoodEvidence, needsRecheck } from '../../projections/evidence/lookups.js'
import { awaitsPoll } from '../../projections/merge/stack.js'
import { hostOf } from '../../projections/shift/lookups.js'
import type { Change, Shift, TaskRecord } from '../../projections/shift/state.js'
import { isPollDue } from '../shift/retry.js'

/** A change that waits for a person is asked about less often than one that may merge at any moment. */
export function needsPoll(shift: Shift, task: TaskRecord, change: Change, now: number): boolean {
  const { seen, publishedAt } = change
  if (change.stale || !seen || !publishedAt || awaitsPoll(shift, task, change)) return true
  const surveyed = hostOf(shift, task.host ?? '').surveys?.get(change.repo)
  const asked = surveyed && surveyed.seq > seen.seq && isAtRest(shift, task, change) ? surveyed : seen
  const lastMerge = shift.merges.findLast(({ repo }) => repo === change.repo)?.seq ?? 0
  // The merges of those before it in the train are no news.
  if (asked.seq < lastMerge && change.candidate?.base !== null) return true
  if (shift.closing) return false
  const needsPerson = task.hold?.waiting === false && !shift.merging.has(change.repo)
  return isPollDue(publishedAt, asked.at, needsPerson ? 10 * minute : minute, now)
}

/** It has merged, or waits for a person or its turn, and only somebody's act could change what the forge says of it. */
export function isAtRest(shift: Shift, task: TaskRecord, change: Change): boolean {
  const { seen } = change
  if (change.merge) return true
  // A survey knows nothing of its parents.
  if (task.parents) return false
  if (change.stale || !seen || shift.merging.get(change.repo)?.task === task.id || shift.mergesInDoubt.has(task.id))
    return false
  const isWaiting = !!shift.closed || task.hold?.waiting === false || task.hold?.code === 'in-line'
  const isSettled = change.checkedBy !== 'forge' || seen.checks === 'green' || seen.state === 'closed'
  // A survey cannot see that a thread was resolved.
  if (threadsOf(task).length > 0) return false
  // The Mind is read again with each poll of a change that it has held.
  return isWaiting && isSettled && !seen.droppedHistory && (!!shift.closed || !task.result?.reading)
}

/** Whether any new commit on the base would be news: it is not yet known to be behind, or its evidence to be stale. */
export function heedsBase(shift: Shift, task: TaskRecord, change: Change): boolean {
  return !change.merge && (!change.seen?.behind || (hasGoodEvidence(task, change) && !needsRecheck(shift, task)))
}

export interface Survey {
  repo: string
  host: string
  changed: string[]
  /** The ledger's head before it. */
  seq: number
}

/** A survey that a merge has overtaken says nothing of what that did. */
export function recordSurvey({ merges }: Shift, { seq, ...data }: Survey): NewEvent[] {
  return merges.some((merge) => merge.repo === data.repo && merge.seq > seq) ? [] : [{ type: 'repo.surveyed', data }]
}
