import * as z from 'zod'
import { attentionEvents } from '../attention/events.js'
import { automationEvents } from '../automations/events.js'
import { commentEvents } from './comments.js'
import { evidenceEvents } from './evidence.js'
import { registryEvents } from './home.js'
import { hostEvents, rosterEvents } from './hosts.js'
import { leaseEvents } from './lease.js'
import { changeEvents } from './merge.js'
import { orchestratorEvents } from './orchestrator.js'
import { reviewEvents } from './review.js'
import { lifecycleEvents } from './shift.js'
import { stackEvents } from './stack.js'
import { countSchema } from './values.js'
import { identifier } from './verbatim.js'

/** Events that any ledger may hold. */
export const ledgerEvents = {
  'ledger.repaired': z
    .object({ bytes: countSchema, savedAs: identifier })
    .describe('A torn last fragment was set aside, in a file beside the ledger.'),
  'note.added': z.object({ text: z.string() }).describe('A note from outside.'),
}

/** The `v` of the lines that this version writes. */
export const formatVersion = 1

/** Each event type, and the schema of its `data`. */
export const eventSchemas = {
  ...ledgerEvents,
  ...lifecycleEvents,
  ...leaseEvents,
  ...evidenceEvents,
  ...changeEvents,
  ...commentEvents,
  ...stackEvents,
  ...orchestratorEvents,
  ...reviewEvents,
  ...hostEvents,
  ...registryEvents,
  ...rosterEvents,
  ...automationEvents,
  ...attentionEvents,
}

export type EventType = keyof typeof eventSchemas
export type DataOf<Type extends EventType> = z.infer<(typeof eventSchemas)[Type]>

/** What a rule decides: an event that has no place in a ledger yet. */
export type NewEvent<Type extends EventType = EventType> = { [T in Type]: { type: T; data: DataOf<T> } }[Type]

/** The fields around `type` and `data`. */
export interface Envelope {
  v: number
  seq: number
  id: string
  at: string
  actor: string
  hash: string
}

export type LedgerEvent<Type extends EventType = EventType> = Envelope & NewEvent<Type>

/** A line as it is read: a later version may have written a type that this one does not know. */
export type StoredEvent = Envelope & { type: string; data: Record<string, unknown> }

const eventTypes = new Set(Object.keys(eventSchemas))

/** Whether this version knows the event's type and format, and so has checked its `data`. */
export function isKnown(event: StoredEvent): event is LedgerEvent {
  return event.v <= formatVersion && eventTypes.has(event.type)
}
