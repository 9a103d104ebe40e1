export type { Brief } from './events/brief.js'
export { envelopeSchema } from './events/envelope.js'
export type { Task } from './events/task.js'
export type { Head } from './events/values.js'
export {
  type DataOf,
  type Envelope,
  type EventType,
  eventSchemas,
  formatVersion,
  isKnown,
  type LedgerEvent,
  type StoredEvent,
} from './events/vocabulary.js'
export { type WorkerLine, workerLineSchema } from './events/worker-line.js'
export { Failure } from './failure.js'
export { digestOf } from './projections/digest/markdown.js'
export { fold, type Projection } from './projections/projection.js'
export { type Counters, countersOf } from './projections/shift/counters.js'
export { shiftProjection } from './projections/shift/fold.js'
export type { Shift } from './projections/shift/state.js'
export { type Status, statusOf } from './projections/shift/status.js'
export type { AppendOptions, Ledger, Submission } from './store/log.js'
export { openLedger } from './store/open.js'
