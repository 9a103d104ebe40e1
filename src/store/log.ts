import type { Head } from '../events/values.js'
import type { DataOf, EventType, LedgerEvent, NewEvent, StoredEvent } from '../events/vocabulary.js'

/** With an `id` (a ULID), a repeat returns the first event and appends nothing. Further fields of `data` are kept. */
export type Submission = (NewEvent | WiderEvent) & { actor: string; id?: string }
type WiderEvent = { [T in EventType]: { type: T; data: DataOf<T> & Record<string, unknown> } }[EventType]

export interface AppendOptions {
  /** Refuse, with the code `head-moved`, unless the head is this seq. */
  expect?: number
}

/** An append-only, hash-chained ledger. */
export interface Ledger {
  /** Resolves once the events are durable. */
  append(events: Submission[], options?: AppendOptions): Promise<LedgerEvent[]>
  /** The events after a seq, each checked against its schema and the chain. */
  read(options?: { after?: number }): AsyncIterable<StoredEvent>
  head(): Promise<Head>
  close(): Promise<void>
}

/** A place in a ledger: a line, and the count of bytes up to its end. */
export interface Cursor extends Head {
  offset: number
}

/** Some consecutive lines, checked. */
export interface Batch {
  events: StoredEvent[]
  /** Their exact bytes. */
  bytes: Uint8Array
  /** The last of them. */
  cursor: Cursor
  /** Set when the ledger ends after them in a fragment with no newline. */
  torn?: boolean
}

/** `at` is the time at which the events were decided. */
export interface Decision {
  events: Submission[]
  at: number
}

export interface LogOptions {
  now(): number
  /** A new ULID. */
  newId(): string
  /** Runs before the first append: the moment to `resume`. A writer meets its errors again, so they are dropped. */
  beforeWriting?(): Promise<unknown>
}

/** A ledger as the commands use it. One that was never written reads as empty, and reading creates nothing. */
export interface Log extends Ledger {
  /** A path or an address with no password, for messages. */
  readonly name: string
  /** The clock that stamps its events. */
  now(): number
  /** `at` is the time at which the events were decided; it defaults to now. */
  append(events: Submission[], options?: AppendOptions & { at?: number }): Promise<LedgerEvent[]>
  /** The exact text of the lines up to a seq, checked against the chain. */
  text(through: number): Promise<string>
  /** Calls back soon after any process appends. Returns the way to stop. */
  watch(onAppend: () => void): () => void
  /**
   * The lines after a cursor. At damage it gives the sound lines first, then throws `ledger-damaged`. Their
   * writer may not have synced them yet: call `sync` before acting on them.
   */
  batches(from: Cursor): AsyncIterable<Batch>
  /** Makes every line that was read so far durable. */
  sync(): Promise<void>
  /** Whether the cursor's line is there and intact. If so, a writer takes the lines before it as checked. */
  resume(cursor: Cursor): Promise<boolean>
  /** Adds another ledger's lines as they are. False, with nothing written, unless this one ends at `after`. */
  extend(after: Cursor, batch: Batch): Promise<boolean>
  /** Holds other writers off while `decide` sees the lines after a cursor, so that its append cannot lose a race. */
  appendAlone(from: Cursor, decide: (missed: Iterable<Batch>) => Decision): Promise<LedgerEvent[]>
}

/** A log and one projection of it, kept in step. */
export interface Journal<State> {
  readonly log: Log
  /** Catches up. It returns the same object each time, which later calls change in place: use it before any `await`. */
  state(): Promise<State>
  /** The state as far as it has been read, to look again without the ledger, which may be out of reach. */
  lastKnown(): State
  /** Catches up, and copies the part of the state that is to be held across an `await`. */
  copy<Part>(pick: (state: State) => Part): Promise<Part>
  /**
   * Catches up, decides, and appends if the head has not moved; otherwise decides again. The events are
   * stamped with the `now` that decided them, and are folded in before this resolves.
   */
  transact(actor: string, decide: (state: State, now: number) => NewEvent[]): Promise<LedgerEvent[]>
}
