import { formatVersion, type StoredEvent } from '../events/vocabulary.js'
import { Failure } from '../failure.js'

export function damaged(name: string, line: number, reason: string): Failure {
  const mend = 'Restore the ledger from a copy; a shift’s is in its Mind, under batches/ledgers.'
  return new Failure('ledger-damaged', `${name}:${line}: ${reason}. ${mend}`, { line, reason })
}

export function tooNew(name: string, event: StoredEvent): Failure {
  const what = event.v > formatVersion ? `format version ${event.v}` : `the event type ${JSON.stringify(event.type)}`
  const message = `${name}:${event.seq}: this version does not know ${what}. Upgrade shiftledger to write to this ledger.`
  return new Failure('ledger-too-new', message, { line: event.seq })
}

export function headMoved(name: string, expected: number, head: number): Failure {
  const message = `${name}: expected the head to be ${expected}, but it is ${head}. Nothing was appended.`
  return new Failure('head-moved', message, { expected, head })
}

export function closed(name: string): Failure {
  return new Failure('ledger-closed', `${name}: this ledger was closed. Open it again.`)
}

/** For the options that name a place in a ledger. */
export function requireSeq(option: string, value: number): void {
  if (Number.isSafeInteger(value) && value >= 0) return
  throw new Failure('invalid-option', `${option} must be a whole number of 0 or more, not ${JSON.stringify(value)}.`)
}
