import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ulid } from 'ulid'
import { genesis, seal } from '../../src/events/chain.js'
import { scratch } from '../support/scratch.js'
import { eventsOf } from '../support/story.js'

/** A story as a ledger file with a sound chain. */
export function ledgerOf(...parts) {
  const [path, id] = [join(scratch(), 'ledger.jsonl'), ulid().slice(0, 18)]
  let previous = genesis.hash
  const lines = eventsOf(...parts).map(({ hash: _, ...event }) => {
    const sealed = seal(
      previous,
      JSON.stringify({ ...event, id: id + String(event.seq).padStart(8, '0') }).slice(0, -1),
    )
    previous = sealed.hash
    return sealed.line
  })
  writeFileSync(path, lines.join(''))
  return path
}
