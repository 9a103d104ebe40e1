import type { Brief } from '../../events/brief.js'
import type { ControlResult, Inspection } from '../../events/evidence.js'
import type { Cause, Checkout, Grant, Heads, Outcome } from '../../events/lease.js'
import type { ChangeStatus, HeartReading, LeftOut, PullRequest, Reading, SealedChange } from '../../events/merge.js'
import type { Alert, Delivery } from '../../events/orchestrator.js'
import type { PlanEntry } from '../../events/plan.js'
import type { Refusal, RefusalCode } from '../../events/refusals.js'
import type { Returned } from '../../events/review.js'
import type { Exit, Usage } from '../../events/session.js'
import type { HostSettings } from '../../events/shift.js'
import type { Parent, ParentStatus } from '../../events/stack.js'
import type { Task } from '../../events/task.js'
import type { FailureCause, Head, ProcessId, Revocation } from '../../events/values.js'
import type { DataOf } from '../../events/vocabulary.js'
import type { LineOf, ReviewFinding } from '../../events/worker-line.js'
import type { Reviews } from '../comments/state.js'
import type { Peers } from '../hosts/fold.js'
import type { Word } from '../review/words.js'

/** Everything that a shift's ledger says. Times are ISO strings, as in the events. */
export interface Shift {
  head: Head
  /** The time of the last event. */
  at: string
  /** The seq of the last event that is not bookkeeping: what a commit to the Mind would add. */
  news: number
  /** The seq of the last event that calls for such a commit at once. */
  milestone: number

  slot: string
  mind: string
  briefPath: string
  /** Grants nothing until the shift is opened. */
  brief: Brief
  /** The rules that it opened under, and keeps. */
  policy: number
  /** The policy that a writer is told it must know. */
  requiredPolicy: number
  openedAt: string | null
  stop: (DataOf<'shift.stopped'> & Stamp) | null
  resumedSeq: number
  closing: { reason: string } | null
  closed: ({ reason: string } & Stamp) | null
  revoked: Revocation[]
  hosts: Map<string, Host>
  company: Peers
  sleeps: DataOf<'host.slept'>[]
  reconfigured?: DataOf<'repo.reconfigured'>[]

  /** The tasks that have been leased. The others are in the hosts' plans. */
  tasks: Map<string, TaskRecord>
  /** By task and then by host, the latest last: why it was refused a lease there, until it gets one. */
  refusals: Map<string, Map<string, Refusal>>
  launched: Set<string>
  /** By task: the members of this shift's stacks on which another shift has the last word. */
  elsewhere?: Map<string, ParentStatus>
  /** By `Repo#123`. */
  blockers: Map<string, { closed: boolean; at: string; failure?: RetryState }>
  leases: Map<string, Lease>
  live: Set<string>

  heart: (HeartReading & Stamp & { failure?: RetryState }) | null
  /** By repo: merges into one repo go one at a time. */
  merging: Map<string, MergeIntent>
  /** By task: a head whose unattended merge got no answer, and may yet land. It keeps its place under the cap. */
  mergesInDoubt: Map<string, string>
  merges: Merge[]

  /** By cause. */
  pushes: Map<string, Push>
  /** By the lease that asked. */
  packets: Map<string, Packet>
  /** By name. */
  drafts: Map<string, Draft>
  /** The newest notes from outside. */
  notes: { actor: string; text: string; at: string }[]

  committed: (DataOf<'mind.committed'> & Stamp) | null
  /** Cleared by the next commit. */
  commitFailure: (DataOf<'mind.failed'> & Stamp & RetryState) | null
  overwrites: (DataOf<'mind.overwritten'> & Stamp)[]
  post: { intent: Intent | null; url: string | null; failure: string | null }
  /** The failures in a row to post the digest. */
  postFailure: RetryState | null
  reviewMinutes: number | null
}

export interface Stamp {
  seq: number
  at: string
}

/** An act that was announced and has no outcome yet. */
export interface Intent extends Stamp {
  holder: ProcessId
}

export interface Host {
  settings: HostSettings | null
  /** In the order of the plan. */
  plan: Map<string, PlanEntry>
  unlisted: number
  suspended: string | null
  claim: (Intent & { tick: string }) | null
  /** By repo: the last survey of its waiting changes. */
  surveys?: Map<string, Stamp>
  /** By agent. */
  pauses: Map<string, DataOf<'agent.paused'> & Stamp>
}

export interface Lease extends Grant {
  granted: Stamp
  /** Which of the checkouts that a shift keeps of its one repo it may use. */
  checkoutNumber?: number
  /** The seq of its latest event, which voids what was observed before it. */
  seq: number
  supervisor: ProcessId | null
  process: ProcessId | null
  spawnedAt: string | null
  /** Whether it ran in the sandbox. Earlier versions did not say. */
  confined?: boolean
  checkouts: Checkout[]
  /** How much of the outbox is recorded. `keys` has the seq of each line that was posted with one. */
  outbox: { offset: number; lines: number; rejected: number; lastRejection: string | null; keys: Map<string, number> }
  /** When it first said `done`, asked a question or sent a packet. */
  finishedAt: string | null
  saidDone: boolean
  question: string | null
  witnessed: LineOf<'witness'> | null
  /** What a reviewer has objected to. */
  findings?: ReviewFinding[]
  reportedTokens: number | null
  metered: Usage | null
  exit: (Exit & Stamp) | null
  end: ({ outcome: Outcome; reason: string; code?: string } & Stamp) | null
}

export interface TaskRecord {
  id: string
  document: Task
  repos: string[]
  source: PlanEntry['source']
  /** Why the plan chose it. */
  reason: string
  phase: 'due' | 'working' | 'parked' | 'finished' | 'abandoned'
  /** What entitles it to its next work lease, while it is `due`. */
  due: { cause: Cause; remark: string | null }
  /** Its live lease, in any role. */
  lease: string | null
  /** Its latest work lease. */
  workLease: string | null
  /** The host that has its worktrees. */
  host: string | null
  /** Where its work is, while any is left in a worktree or a plain folder. */
  folder: string | null
  checkouts: Checkout[]
  /** Every head that it has been given of the changes that it is stacked on, the latest last. */
  parents?: Parent[]
  /** The later shift that has carried it. */
  takenUpIn?: string
  deaths: number
  repairs: number
  /** The refusals that it was repaired for, since a person last sent it back. */
  repairedFor: RefusalCode[]
  /** The work that those repairs were to mend, by `contentsOf`. A recheck forgives it too. */
  failedContents: string[]
  /** By host: the spawns refused there in a row. */
  refused: Map<string, RetryState>
  /** How its last work lease ended, or why it was abandoned. */
  ending: string | null

  summary: string | null
  proof: (LineOf<'proof'> & { lease: string }) | null
  decisions: string[]
  /** The last one that its latest worker reported. */
  latestDecision: string | null
  /** How a person once undid its work, in any shift. */
  undone?: string
  /** A person said no to it. Its phase is then `abandoned`. */
  dropped?: { text: string | null }
  /** The parts of `due.remark`, which a person can still replace. */
  unread?: Word[]
  returned?: Returned
  revertReason?: string
  ideas: string[]
  /** The newest few. */
  notes: string[]
  question: string | null
  /** The packet that it is parked on, or last was. */
  packet: string | null

  /** Null until a finished worker's work is sealed, and again once a later worker's has replaced it. */
  result: Result | null
  /** Failures in a row of each step of its close-out. */
  setbacks: Map<RetriedStep, RetryState>
  /** What has been said on its open pull requests. */
  reviews?: Reviews
  /** Why it has not merged. */
  hold: (Refusal & { waiting: boolean }) | null
  /** The command that is gathering its evidence again. Meanwhile the watcher leaves it alone. */
  rechecker: ProcessId | null
  /** The seq of the latest request for that. */
  recheckedSeq: number
  reviewed: DataOf<'task.reviewed'>['action'] | null
}

export type RetriedStep =
  DataOf<'closeout.failed'>['step'] | 'witness' | 'check' | 'controls' | 'review' | 'merge' | 'reply'

export interface RetryState extends FailureCause {
  count: number
  /** How many of them were known to be permanent. */
  permanentCount: number
  at: string
}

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

export interface Verdict {
  lease: string
  heads: Heads
  passed: boolean
  output: string
}

export type EvidenceKind = 'witness' | 'check' | 'review' | ControlResult['kind']

export interface Evidence extends Omit<ControlResult, 'kind'> {
  kind: EvidenceKind
  /** Of a review. */
  findings?: ReviewFinding[]
  lease: string
  heads: Heads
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

export interface Push extends Alert, Stamp {
  state: 'raised' | 'reserved' | 'sent' | 'failed' | 'withheld'
  intent: Intent | null
  /** Later alerts of the same cause, folded into this one. */
  repeats: number
  deliveries: Delivery[]
  /** Why it failed or was withheld. */
  reason: string | null
  judged: ({ needed: boolean } & Stamp) | null
}

export interface Packet {
  id: string
  task: string
  request: LineOf<'packet'>
  state: 'asked' | 'reserved' | 'submitted' | 'ended' | 'refused' | 'failed'
  /** Kept after the outcome, as it dates the job. */
  intent: Intent | null
  job: string | null
  /** The time of its latest event. */
  at: string
  /** Slurm's last word, or why it was refused or failed. */
  detail: string | null
  /** The guard that refused it. */
  code: string | null
  usedCpuHours: number | null
}

export interface Draft {
  name: string
  /** The task whose worker filed it. */
  task: string
  line: LineOf<'draft'>
  approved: boolean | null
  /** Set when it is a person's follow-up to that task: what they asked for. */
  remark?: string
  /** The lease that proposed it. */
  lease?: string
  /** Where the Mind has it. */
  path: string | null
}
