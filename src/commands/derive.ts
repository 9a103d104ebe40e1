import { messageOf } from '../failure.js'
import { claimsOf } from '../projections/home.js'
import type { Shift } from '../projections/shift/state.js'
import { isoTime } from '../text/wording.js'
import type { Ports } from './ports.js'
import { registryOf } from './registry.js'
import { contextOf, fileLedger } from './shift/context.js'

/** Something that is slow to read, and the cheap way to tell that it has not changed. */
export interface Source<Value> {
  name: string
  /** Undefined when there is no telling, so that it is read every time. */
  stamp: string | undefined
  read(): Promise<Value>
}

/** By the source's name. */
export type Derived<Value> = Map<string, { stamp: string | undefined; value: Value }>

/** Reads the sources that have changed. A value that still holds is the same object; what cannot be read is left out. */
export async function derive<Value>(
  sources: Source<Value>[],
  known: Derived<Value> | undefined,
  warn: Ports['warn'],
): Promise<{ derived: Derived<Value>; changed: boolean }> {
  const derived: Derived<Value> = new Map()
  for (const { name, stamp, read } of sources) {
    const held = known?.get(name)
    try {
      derived.set(name, held && stamp !== undefined && held.stamp === stamp ? held : { stamp, value: await read() })
    } catch (error) {
      warn(`${name} was left out: ${messageOf(error)}`)
    }
  }
  const changed = derived.size !== (known?.size ?? 0) || [...derived].some(([name, held]) => known?.get(name) !== held)
  return { derived, changed }
}

/** The same, with what was read kept in the home under a name. */
export async function deriveCached<Value>(
  { cache, warn }: Pick<Ports, 'cache' | 'warn'>,
  name: string,
  sources: Source<Value>[],
): Promise<Value[]> {
  if (sources.length === 0) return []
  const { derived, changed } = await derive(sources, cache.get<Derived<Value>>(name), warn)
  if (changed) await cache.set(name, derived)
  return [...derived.values()].map(({ value }) => value)
}

/** A ledger in PostgreSQL has no cheap stamp: these latest few are read every time, and the others once a day. */
const watchedShifts = 3

/** Something drawn from each of a Mind's shifts in this home, oldest first. */
export async function shiftSources<Value>(
  ports: Ports,
  root: string,
  draw: (shift: Shift) => Value | Promise<Value>,
): Promise<Source<Value>[]> {
  const today = isoTime(ports.clock.now()).slice(0, 10)
  return claimsOf(await registryOf(ports).state(), root).map((claim, index, { length }) => {
    const isOld = claim.shared && index < length - watchedShifts
    return {
      name: `The shift ${claim.slot}`,
      stamp: isOld ? today : ports.files.stamp(fileLedger(ports, claim.slot)),
      read: async () => draw(await (await contextOf(ports, claim)).journal.state()),
    }
  })
}
