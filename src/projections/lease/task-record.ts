import type { Cause, Checkout } from '../../events/lease.js'
import type { PlanEntry } from '../../events/plan.js'
import type { Refusal, RefusalCode } from '../../events/refusals.js'
import type { Returned } from '../../events/review.js'
import type { Parent } from '../../events/stack.js'
import type { Task } from '../../events/task.js'
import type { ProcessId } from '../../events/values.js'
import type { DataOf } from '../../events/vocabulary.js'
import type { LineOf } from '../../events/worker-line.js'
import type { Reviews } from '../comments/state.js'
import type { Result } from '../merge/state.js'
import type { Word } from '../review/words.js'
import type { RetriedStep, RetryState } from '../shift/acts.js'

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
