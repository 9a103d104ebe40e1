import { isKnown, type StoredEvent } from '../events/vocabulary.js'
import { limits, second } from '../limits.js'
import type { Projection } from '../projections/projection.js'
import { origin } from './decode.js'
import type { Batch, Cursor, Log } from './log.js'
import { readSnapshot, writeSnapshot } from './snapshot.js'

/** A projection's state, and the line that it has reached. */
export interface Follower<State> {
  readonly state: State
  cursor: Cursor
  /** The first event that a later version wrote, which the state therefore lacks. */
  foreign: StoredEvent | undefined
  take(batch: Batch): void
  /** Writes the snapshot, if the ledger has grown enough since the last, and at most once a second. */
  save(): Promise<void>
}

/** Starts from the snapshot if the ledger still holds its line, else from nothing. */
export async function startFollower<State>(
  log: Log,
  projection: Projection<State>,
  snapshotPath: string | undefined,
): Promise<Follower<State>> {
  const found = snapshotPath === undefined ? undefined : readSnapshot<State>(snapshotPath, projection.name)
  const start = found && (await log.resume(found.cursor)) ? found : undefined
  let saved = { offset: start?.cursor.offset ?? 0, bytes: start?.bytes ?? 0, at: Number.NEGATIVE_INFINITY }

  const follower: Follower<State> = {
    state: start ? start.state : projection.initial(),
    cursor: start?.cursor ?? origin,
    foreign: undefined,
    take({ events, cursor }) {
      for (const event of events) {
        if (isKnown(event)) projection.evolve(follower.state, event)
        else follower.foreign ??= event
      }
      follower.cursor = cursor
    },
    async save() {
      const { cursor, state, foreign } = follower
      // A snapshot vouches that a writer may skip the lines before it, so none covers a foreign event.
      if (snapshotPath === undefined || foreign) return
      // A large state is written less often, which keeps the cost of snapshots in proportion to the appends.
      const enough = projection.isAtRest?.(state) ? 1 : Math.max(limits.snapshotEveryBytes, saved.bytes / 8)
      if (cursor.offset - saved.offset < enough) return
      if (performance.now() - saved.at < second) return
      const bytes = await writeSnapshot(snapshotPath, projection.name, { cursor, state })
      saved = { offset: cursor.offset, bytes, at: performance.now() }
    },
  }
  return follower
}
