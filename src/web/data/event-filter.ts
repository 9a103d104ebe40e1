import type { EventType, StoredEvent } from '../../events/vocabulary.js'
import { describeEvent } from '../../projections/explain/describe.js'

const routineTypes = new Set<string>(['tick.started', 'tick.ended', 'worker.metered'] satisfies EventType[])
const searchable = new WeakMap<StoredEvent, string>()

/** Made at an event's first search, and kept, so that each further keystroke only compares. */
function textOf(event: StoredEvent): string {
  const { type, actor, data } = event
  const text = searchable.get(event) ?? `${type} ${actor} ${describeEvent(event)} ${JSON.stringify(data)}`.toLowerCase()
  searchable.set(event, text)
  return text
}

export interface EventFilter {
  /** Words that must all occur, in any letter case. */
  query: string
  /** Whether to keep the ticks and the meter readings, which far outnumber the rest. */
  routine: boolean
}

export function matcherOf({ query, routine }: EventFilter): (event: StoredEvent) => boolean {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean)
  return (event) => (routine || !routineTypes.has(event.type)) && words.every((word) => textOf(event).includes(word))
}
