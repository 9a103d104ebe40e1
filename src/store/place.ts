import type { LedgerEvent } from '../events/vocabulary.js'
import { type Encoded, type Entry, encodeLine } from './encode.js'
import { headMoved, requireSeq } from './failures.js'
import type { AppendOptions, Cursor } from './log.js'

/** One call of `append`, validated. */
export interface Append extends AppendOptions {
  entries: Entry[]
}

/** The end of a ledger, as a writer who holds its lock sees it. */
interface LedgerEnd {
  name: string
  cursor: Cursor
  /** The last seq that a caller could have seen: the cursor's, unless that is a repair not yet written. */
  head: number
  /** The event that has this id, given in upper case. */
  find(id: string): LedgerEvent | undefined
}

interface Placement {
  /** What the caller is told: one event for each entry. */
  events: LedgerEvent[]
  /** What is to be written: the entries that are no repeats. */
  added: Encoded[]
}

export type Answer = { events: LedgerEvent[] } | { refusal: unknown }

/** What a group of appends comes to. */
export interface Placed {
  /** One for each append. */
  answers: Answer[]
  /** The lines to write, their ids, and where the ledger then ends. */
  text: string
  ids: string[]
  cursor: Cursor
}

export const hasCallersId = ({ entries }: Append): boolean => entries.some((entry) => entry.repeatable)

/** Chains appends one after another, for any store. One that is refused does not stop the rest. */
export function placeAll({ name, cursor, head, find }: LedgerEnd, appends: Append[]): Placed {
  let text = ''
  const ids: string[] = []
  const unwritten = new Map<string, LedgerEvent>()
  const end: LedgerEnd = { name, cursor, head, find: (id) => find(id) ?? unwritten.get(id) }
  const answers = appends.map((append): Answer => {
    try {
      const { events, added } = place(end, append)
      for (const { event, line, cursor } of added) {
        text += line
        ids.push(event.id)
        end.cursor = cursor
        end.head = cursor.seq
      }
      if (hasCallersId(append)) for (const event of events) unwritten.set(event.id.toUpperCase(), event)
      return { events }
    } catch (refusal) {
      return { refusal }
    }
  })
  return { answers, text, ids, cursor: end.cursor }
}

/** What one append adds to a ledger, all or nothing. */
export function place(end: LedgerEnd, { entries, expect }: Append): Placement {
  const added: Encoded[] = []
  const byId = new Map<string, LedgerEvent>()
  const add = (entry: Entry): LedgerEvent => {
    const encoded = encodeLine(added.at(-1)?.cursor ?? end.cursor, entry)
    added.push(encoded)
    return encoded.event
  }
  const events = entries.map((entry) => {
    if (!entry.repeatable) return add(entry)
    const id = entry.id.toUpperCase()
    const event = byId.get(id) ?? end.find(id) ?? add(entry)
    byId.set(id, event)
    return event
  })
  if (expect !== undefined) checkHead(end, expect, { events, added })
  return { events, added }
}

/** A caller who repeats an append, after a lost reply or a crash halfway, is not refused over its own events. */
function checkHead({ name, head }: LedgerEnd, expect: number, { events, added }: Placement): void {
  requireSeq('expect', expect)
  if (events.length > 0 && added.length === 0) return
  const own = new Set(events.filter(({ seq }) => seq > expect && seq <= head).map(({ seq }) => seq))
  if (expect + own.size !== head) throw headMoved(name, expect, head)
}
