import type { Mind } from '../../adapters/ports/mind.js'
import type { Entry } from '../../projections/recall/entries.js'
import { type Index, openIndex, type StoredIndex } from '../../projections/recall/search.js'
import { type Derived, derive } from '../derive.js'
import type { World } from '../world.js'
import { manifestSources, outputSources, recordSources, taskSources } from './sources.js'

interface Stored {
  derived: Derived<Entry[]>
  /** As JSON, which loads several times faster than the same objects do from a snapshot. */
  index: string
}

function onlyIn(these: Derived<Entry[]> | undefined, others: Derived<Entry[]> | undefined): Entry[] {
  return [...(these ?? [])].flatMap(([name, held]) => (others?.get(name) === held ? [] : held.value))
}

/** A Mind's index, brought up to date. Only the files and ledgers that have changed are read. */
export async function refreshIndex(world: World, mind: Mind): Promise<{ index: Index; entries: Entry[] }> {
  const name = `recall ${mind.root}`
  const stored = world.cache.get<Stored>(name)
  const sources = [
    ...taskSources(world, mind),
    ...(await recordSources(world, mind)),
    ...(await manifestSources(world, mind)),
    ...(await outputSources(world, mind)),
  ]
  const { derived, changed } = await derive(sources, stored?.derived, world.warn)
  const index = openIndex(stored && (JSON.parse(stored.index) as StoredIndex))
  index.removeAll(onlyIn(stored?.derived, derived))
  index.addAll(onlyIn(derived, stored?.derived))
  if (changed) await world.cache.set(name, { derived, index: JSON.stringify(index) } satisfies Stored)
  return { index, entries: [...derived.values()].flatMap(({ value }) => value) }
}
