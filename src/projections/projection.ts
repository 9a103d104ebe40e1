import type { EventType, LedgerEvent } from '../events/vocabulary.js'

/**
 * A total fold: `evolve` never throws, whatever valid events it gets. It changes the state in place, which is
 * what makes a replay nearly as fast as parsing. A state holds only what `structuredClone` can copy.
 */
export interface Projection<State> {
  /** Names its snapshot. */
  name: string
  initial(): State
  evolve(state: State, event: LedgerEvent): void
  /** Its ledger now seldom grows and is often read, so its snapshot is kept whole. */
  isAtRest?(state: State): boolean
}

export type Handlers<State> = { [Type in EventType]?: (state: State, event: LedgerEvent<Type>) => void }

/** One `evolve` from tables of handlers. Several tables may handle one type; they run in the order given. */
export function evolveBy<State>(...tables: Handlers<State>[]): Projection<State>['evolve'] {
  type Handler = Projection<State>['evolve']
  const byType = new Map<string, Handler[]>()
  for (const [type, handler] of tables.flatMap((table) => Object.entries(table))) {
    byType.set(type, [...(byType.get(type) ?? []), handler as Handler])
  }
  return (state, event) => {
    for (const handler of byType.get(event.type) ?? []) handler(state, event)
  }
}

export function fold<State>(projection: Projection<State>, events: Iterable<LedgerEvent>): State {
  const state = projection.initial()
  for (const event of events) projection.evolve(state, event)
  return state
}
