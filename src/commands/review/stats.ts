import { type Stats, statsOf } from '../../projections/review/stats.js'
import type { Shift } from '../../projections/shift/state.js'
import type { Journal } from '../../store/log.js'
import { visitsOf } from '../hosts/roster.js'
import { copiedJournals } from '../mind/ledger-copies.js'
import type { Ports } from '../ports.js'
import { contextsOf, type MindRef } from '../shift/context.js'

/** By slot, a Mind's latest shifts: this home's own, those in the store, and the rest from their committed ledgers. */
export async function journalsOf(
  ports: Ports,
  ref: MindRef,
  most = Number.POSITIVE_INFINITY,
): Promise<Map<string, Journal<Shift>>> {
  const journals = new Map((await contextsOf(ports, ref.mind, most)).map(({ claim, journal }) => [claim.slot, journal]))
  for (const [slot, visit] of [...(await visitsOf(ports, ref))].slice(-most)) {
    if (!journals.has(slot)) journals.set(slot, (await visit()).journal)
  }
  return new Map([...journals, ...(await copiedJournals(ports, ref, [...journals.keys()], most))])
}

/** Those of them that opened, oldest first. */
export async function shiftsOf(ports: Ports, ref: MindRef, most?: number): Promise<Shift[]> {
  const journals = await journalsOf(ports, ref, most)
  const shifts = await Promise.all([...journals.values()].map((journal) => journal.state()))
  return shifts
    .filter(({ openedAt }) => openedAt)
    .sort((a, b) => Date.parse(a.openedAt ?? '') - Date.parse(b.openedAt ?? ''))
}

/** The record of every shift of a Mind. */
export async function mindStats(ports: Ports, ref: MindRef): Promise<Stats> {
  return statsOf(await shiftsOf(ports, ref))
}
