import type { Inspection } from '../../events/evidence.js'
import type { Heads } from '../../events/lease.js'
import type { ChangeStatus, LeftOut, PullRequest, Reading, SealedChange } from '../../events/merge.js'
import type { DataOf } from '../../events/vocabulary.js'
import type { Evidence, Verdict } from '../evidence/state.js'
import type { Intent, RetryState, Stamp } from '../shift/acts.js'

export interface Result {
  heads: Heads
  changes: Change[]
  leftOut?: LeftOut[]
  /** With no change, it is complete only once a witness has passed or a person has kept it. */
  needsProof: boolean
  /** It was sealed as one of its task's `failedContents`, which no update from the base undoes. */
  unrepaired?: boolean
  /** All that was found about it, oldest first. Some may be about heads that have since moved. */
  evidence: Evidence[]
  /** The Mind's latest word on it, once a merge has been tried. */
  reading?: Reading
  /** The last attempt to close the issue that its task was imported from. */
  issueClosing?: { failure: string | null }
  issueReopening?: { failure: string | null }
  /** @deprecated The latest witness in `evidence`. */
  witness: Verdict | null
}

export interface Change extends SealedChange {
  /** When its latest commit was published. */
  publishedAt: string | null
  remote: string | null
  pullRequest: PullRequest | null
  seen: (ChangeStatus & Stamp) | null
  /** Something has happened that the last poll cannot know of. */
  stale: boolean
  /** It was seen unmerged after its worker ended, so a later merge is not the worker's. */
  seenOpen: boolean
  updates: number
  /** Its updates from its parents, which `updates` leaves out. */
  restacks?: number
  /** The earlier heads from which nothing but updates led to this one. */
  updatedFrom?: string[]
  /** What it was behind by when its `check` began, which runs on its merge with that. */
  checkedWith?: string[]
  /** It may be about a head that has since moved. */
  inspection: Inspection | null
  candidate?: Candidate
  /** The last attempt to bring its pull request's body up to date. */
  described?: DataOf<'pull.described'>
  /** @deprecated The check of its latest commit, in its task's `evidence`. */
  check: Verdict | null
  /** Its last place under the cap, unless that merge is known to have failed. */
  reservation: (DataOf<'merge.reserved'> & Stamp) | null
  merge: Merge | null
}

/** A change as it would land, after those before it in the merge train. */
export interface Candidate extends Pick<DataOf<'candidate.built'>, 'commit' | 'onto' | 'after' | 'conflicts'> {
  /** The commit of the base that has the files of `onto`. Null until the changes before it have landed. */
  base: string | null
  inspection: Inspection | null
}

export interface MergeIntent extends Intent {
  task: string
  head: string
  by: 'watcher' | 'person'
  queued: boolean
  /** The seq at which it was queued: an earlier look cannot know of that. */
  queuedSeq: number
  /** The failures in a row to take it back. */
  withdrawal: RetryState | null
  /** The tick that reserved it, until that tick ends. A person's has none. */
  tick: string | null
}

export interface Merge extends DataOf<'merge.landed'>, Stamp {
  pullRequest: PullRequest | null
  /** The gates that an unattended merge passed. */
  reservation: DataOf<'merge.reserved'> | null
  reverted: (DataOf<'merge.reverted'> & Stamp) | null
}
