import type { Thread } from '../../events/comments.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import { owedReplies, placeOfThread, threadsOf, unansweredOf } from '../../projections/comments/lookups.js'
import type { Change, Shift, TaskRecord } from '../../projections/shift/state.js'
import { clip } from '../../text/printable.js'
import { plural } from '../../text/wording.js'

export function refuseUnanswered(task: TaskRecord): Refusal | undefined {
  const count = unansweredOf(task).flatMap(({ threads }) => threads).length || owedReplies(task).length
  return count > 0
    ? refusal('review-comments', `it has ${plural(count, 'review comment')} that no worker has answered`)
    : undefined
}

function refuseUnsettled(task: TaskRecord): Refusal | undefined {
  const isUnsettled = ({ comments }: Thread): boolean => {
    const last = comments.findLast(({ trusted, own }) => trusted && !own)
    return task.reviews?.replies.get(last?.id ?? '')?.settles === false
  }
  const thread = threadsOf(task).find(isUnsettled)
  const place = thread && clip(placeOfThread(thread), 200)
  return thread && refusal('review-comments', `its worker has not acted on the review comment on ${place}`)
}

/** What a pull request's reviewers have against an unattended merge. */
export function refuseCommented(shift: Shift, task: TaskRecord, { seen }: Change): Refusal | undefined {
  if (shift.policy < 2) return undefined
  // safeguard: merge: nobody requests changes
  if (seen?.changesRequestedBy?.length)
    return refusal('changes-requested', clip(`changes are requested by ${seen.changesRequestedBy.join(', ')}`, 300))
  return (
    // safeguard: merge: every review comment is answered
    refuseUnanswered(task) ??
    // safeguard: merge: no review comment was passed over
    refuseUnsettled(task)
  )
}
