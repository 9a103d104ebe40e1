import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { askMind, type MindRecord, replay } from '../commands/audit.js'
import { visitsOf } from '../commands/hosts/roster.js'
import type { Ports } from '../commands/ports.js'
import { registryOf } from '../commands/registry.js'
import { contextOf, type ShiftContext, type ShiftRef } from '../commands/shift/context.js'
import { Failure } from '../failure.js'
import { claimsOf } from '../projections/home.js'
import { shiftProjection } from '../projections/shift/fold.js'
import type { Shift } from '../projections/shift/state.js'
import type { Journal } from '../store/log.js'
import type { ShiftSummary } from './replies.js'

/** A Mind to serve, and the shift that was named, if any. */
export interface MindSubject extends Pick<ShiftRef, 'mind' | 'config'> {
  named?: ShiftRef
}

/** One ledger, with whatever a Mind knows of it. */
export interface LedgerSubject {
  journal: Journal<Shift>
  record(): Promise<MindRecord>
}

/** A shift that can be read. Only one of this home or of its store has a `handle`. */
export interface Source extends LedgerSubject {
  slot: string
  origin: ShiftSummary['source']
  context?: ShiftContext
}

interface Slots {
  slots: string[]
  /** Why the store could not be asked. The other slots are there all the same. */
  fault?: unknown
}

export interface Sources {
  list(): Promise<Slots>
  /** A slot comes from a URL, so it is looked up among the known ones and never made into a path. */
  find(slot: string): Promise<Source>
}

function noShift(slot: string): Failure {
  return new Failure('no-shift', `There is no shift ${slot}. GET /api/shifts lists them.`)
}

export async function ledgerSources(subject: LedgerSubject): Promise<Sources> {
  // Only its first lines are read, so that a ledger damaged further on can still be audited.
  const opening = await replay(subject.journal.log, ({ seq }) => seq <= 2).catch(() => undefined)
  const source: Source = { ...subject, slot: opening?.slot || 'ledger', origin: 'ledger' }
  return {
    list: async () => ({ slots: [source.slot] }),
    find: async (slot) => (slot === source.slot ? source : Promise.reject(noShift(slot))),
  }
}

/** The Mind's shifts in this home, then those in its store, then those of which it has only a copy. */
export function mindSources(ports: Ports, { mind, config }: MindSubject): Sources {
  const folder = join(mind, 'batches', 'ledgers')
  const recordOf = (slot: string) => (): Promise<MindRecord> => askMind(ports, ports.mind(mind, config), slot)
  /** As of the last listing, so that the store is not asked again for each slot in it. */
  let others = new Map<string, () => Promise<Source>>()

  function reached(origin: Source['origin'], context: ShiftContext): Source {
    const { slot } = context.claim
    return { slot, origin, journal: context.journal, context, record: recordOf(slot) }
  }

  function copied(slot: string): Source {
    const journal = ports.journal(join(folder, `${slot}.jsonl`), shiftProjection)
    return { slot, origin: 'mind', journal, record: recordOf(slot) }
  }

  async function list(): Promise<Slots> {
    const copies = (await readdir(folder).catch(() => [])).flatMap((name) => /^(.+)\.jsonl$/.exec(name)?.[1] ?? [])
    const found = new Map(copies.map((slot) => [slot, async () => copied(slot)]))
    let fault: unknown
    try {
      for (const [slot, visit] of await visitsOf(ports, { mind, config }))
        found.set(slot, async () => reached('store', await visit()))
    } catch (error) {
      fault = error
    }
    others = found
    const claimed = claimsOf(await registryOf(ports).state(), mind).map(({ slot }) => slot)
    return { slots: [...new Set([...claimed, ...found.keys()])], fault }
  }

  return {
    list,
    async find(slot) {
      const claim = (await registryOf(ports).state()).claims.get(slot)
      if (claim?.mind === mind) return reached('home', await contextOf(ports, claim))
      const fault = others.has(slot) ? undefined : (await list()).fault
      return others.get(slot)?.() ?? Promise.reject(fault ?? noShift(slot))
    },
  }
}

/** For what needs more than the ledger: the lease's folder, the repos, or the right to append. */
export function contextIn({ slot, context }: Source): ShiftContext {
  if (context) return context
  throw new Failure('ran-elsewhere', `Only the ledger of ${slot} is here. This needs the home in which it ran.`)
}
