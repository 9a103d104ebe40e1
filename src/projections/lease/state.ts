import type { Checkout, Grant, Outcome } from '../../events/lease.js'
import type { Exit, Usage } from '../../events/session.js'
import type { ProcessId } from '../../events/values.js'
import type { LineOf, ReviewFinding } from '../../events/worker-line.js'
import type { Intent, Stamp } from '../shift/acts.js'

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
