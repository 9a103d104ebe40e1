import type { ControlResult } from '../../events/evidence.js'
import type { Heads } from '../../events/lease.js'
import type { ReviewFinding } from '../../events/worker-line.js'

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
