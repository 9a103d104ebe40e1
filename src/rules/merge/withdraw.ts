import type { PullRequest } from '../../events/merge.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { changeOf } from '../../projections/shift/lookups.js'
import type { Change, MergeIntent, Shift } from '../../projections/shift/state.js'
import { refuseCommented } from '../comments/guards.js'
import { refuseScope } from '../plan/eligibility.js'
import { isExpired } from '../shift/grant.js'
import { graceOn, isHopeless, isRetryDue, since } from '../shift/retry.js'
import { refuseEdited, refusePushedWindow } from './latest-word.js'

/** A merge that a forge may still carry out, and should not. */
export interface UnwantedMerge extends PullRequest {
  repo: string
  intent: MergeIntent
  reason: string
}

/** No STOP and no close binds a person's own merge, but that too was asked for one head alone. */
function whyUnwanted(
  shift: Shift,
  { by, head, task: id }: MergeIntent,
  change: Change,
  isStopped: boolean,
  now: number,
): string | undefined {
  // safeguard: merge: it is withdrawn when its head moves
  if (head !== change.head) return 'its branch moved'
  if (by === 'person') return undefined
  // safeguard: merge: it is withdrawn at a STOP
  if (isStopped) return 'the shift was stopped'
  if (shift.closing || isExpired(shift.brief, now)) return 'the shift ended'
  const task = shift.tasks.get(id)
  if (!task || shift.policy < 2) return undefined
  return (
    refuseEdited(shift, task) ??
    refuseScope(shift.brief, task.document) ??
    refusePushedWindow(task, now) ??
    refuseCommented(shift, task, change)
  )?.reason
}

/** Only a pull request can wait in a queue. One whose request got no answer may be there too. */
export function unwantedMerges(shift: Shift, now: number, isStopped = !!shift.stop): UnwantedMerge[] {
  return [...shift.merging].flatMap(([repo, intent]) => {
    const change = changeOf(shift, { task: intent.task, repo })
    const reason = change && whyUnwanted(shift, intent, change, isStopped, now)
    return reason && change.pullRequest ? { repo, intent, ...change.pullRequest, reason } : []
  })
}

/** Those that `run` and the close wait for. */
export function pendingWithdrawals(shift: Shift, now: number): UnwantedMerge[] {
  return unwantedMerges(shift, now).filter(({ intent: { withdrawal } }) => !withdrawal || !isHopeless(withdrawal))
}

export function dueWithdrawals(shift: Shift, now: number): UnwantedMerge[] {
  return unwantedMerges(shift, now).filter(({ intent }) => isRetryDue(intent.withdrawal, now))
}

/**
 * What follows a withdrawal, and any look since the event `after` that found no merge. Its place under the cap is freed
 * only once that is sure.
 */
export function recordWithdrawal(
  shift: Shift,
  { repo, intent, reason }: UnwantedMerge,
  after: number,
  now: number,
): NewEvent[] {
  const on = { task: intent.task, repo }
  const failed = (why: string): NewEvent[] => [{ type: 'withdrawal.failed', data: { ...on, reason: why } }]
  if (shift.merging.get(repo)?.seq !== intent.seq) return []
  const seen = changeOf(shift, on)?.seen
  if (seen?.queued && seen.seq > after) return failed('the forge still has it queued')
  if (!intent.queued && since(intent.at, now) < graceOn(shift, intent.holder.host))
    return failed('the request to merge it got no answer, and may still be on its way')
  return [{ type: 'merge.withdrawn', data: { ...on, reason } }]
}
