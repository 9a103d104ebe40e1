import type { EventType, StoredEvent } from '../../events/vocabulary.js'
import { describeEvent } from '../../projections/explain/describe.js'
import { localTimes } from '../format.js'

const routineTypes = new Set<string>(['tick.started', 'tick.ended', 'worker.metered'] satisfies EventType[])
const searchable = new WeakMap<StoredEvent, string>()

/** A worker's or a person's own words stay as they were written. */
const quotingTypes = new Set<string>([
  'worker.reported',
  'note.added',
  'task.answered',
  'task.retried',
] satisfies EventType[])

export function sentenceFor(event: StoredEvent): string {
  return quotingTypes.has(event.type) ? describeEvent(event) : localTimes(describeEvent(event))
}

/** What its row shows. Made at an event's first search, and kept, so that each further keystroke only compares. */
function textOf(event: StoredEvent): string {
  const text = searchable.get(event) ?? `${event.type} ${sentenceFor(event)}`.toLowerCase()
  searchable.set(event, text)
  return text
}

export interface EventFilter {
  /** Words that must all occur, in any letter case. A number also finds the event that has it, even a routine one. */
  query: string
  /** Whether to keep the ticks and the meter readings, which far outnumber the rest. */
  routine: boolean
}

export function matcherOf({ query, routine }: EventFilter): (event: StoredEvent) => boolean {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean)
  const seq = Number(query.replace(/[#,]/g, ''))
  return (event) =>
    event.seq === seq ||
    ((routine || !routineTypes.has(event.type)) && words.every((word) => textOf(event).includes(word)))
}
