import { join } from 'node:path'
import { besideLedger } from '../../projections/mind/view.js'
import { shiftProjection } from '../../projections/shift/projection.js'
import { type Stats, statsOf } from '../../projections/stats.js'
import { handlesOf, type MindRef } from '../handle.js'
import { visitsOf } from '../hosts/roster.js'
import { ledgerCopyOf } from '../shift/clearance.js'
import type { World } from '../world.js'

/** The record of every shift of a Mind: this home's own, those in the store, and the rest from their committed ledgers. */
export async function mindStats(world: World, ref: MindRef): Promise<Stats> {
  const mind = world.mind(ref.mind, ref.config)
  const journals = new Map((await handlesOf(world, ref.mind)).map(({ claim, journal }) => [claim.slot, journal]))
  for (const [slot, visit] of await visitsOf(world, ref)) {
    if (!journals.has(slot)) journals.set(slot, (await visit()).journal)
  }
  for (const slot of await mind.slots()) {
    if (journals.has(slot) || (await ledgerCopyOf(mind, slot)) === undefined) continue
    journals.set(slot, world.journal(join(ref.mind, besideLedger(slot, 'jsonl')), shiftProjection))
  }
  const shifts = await Promise.all([...journals.values()].map((journal) => journal.state()))
  return statsOf(shifts.filter(({ openedAt }) => openedAt))
}
