import type { FailureCause, ProcessId } from '../../events/values.js'
import type { DataOf } from '../../events/vocabulary.js'

export interface Stamp {
  seq: number
  at: string
}

/** An act that was announced and has no outcome yet. */
export interface Intent extends Stamp {
  holder: ProcessId
}

export type RetriedStep =
  DataOf<'closeout.failed'>['step'] | 'witness' | 'check' | 'controls' | 'review' | 'merge' | 'reply'

export interface RetryState extends FailureCause {
  count: number
  /** How many of them were known to be permanent. */
  permanentCount: number
  at: string
}
