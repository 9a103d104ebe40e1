import type { Brief } from '../../events/brief.js'
import type { HeartReading } from '../../events/merge.js'
import type { Alert, Delivery } from '../../events/orchestrator.js'
import type { PlanEntry } from '../../events/plan.js'
import type { Refusal } from '../../events/refusals.js'
import type { HostSettings } from '../../events/shift.js'
import type { ParentStatus } from '../../events/stack.js'
import type { Head, Revocation } from '../../events/values.js'
import type { DataOf } from '../../events/vocabulary.js'
import type { LineOf } from '../../events/worker-line.js'
import type { Peers } from '../hosts/fold.js'
import type { Lease, Packet } from '../lease/state.js'
import type { TaskRecord } from '../lease/task-record.js'
import type { Merge, MergeIntent } from '../merge/state.js'
import type { Intent, RetryState, Stamp } from './acts.js'

// Each part of a shift is defined beside the fold that makes it.
export type * from '../evidence/state.js'
export type * from '../lease/state.js'
export type * from '../lease/task-record.js'
export type * from '../merge/state.js'
export type * from './acts.js'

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
  /** By task: those whose candidates were ever built on its own. It spares each merge a search of all tasks. */
  builtAfter: Map<string, Set<string>>
  /** The tasks that ever reserved a reply. It spares each tick a search of all tasks. */
  replying: Set<string>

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
