import { join } from 'node:path'
import type { Mind } from '../../adapters/ports/mind.js'
import { besideLedger } from '../../projections/mind/view.js'
import { shiftProjection } from '../../projections/shift/fold.js'
import type { Shift } from '../../projections/shift/state.js'
import type { Journal } from '../../store/log.js'
import type { Ports } from '../ports.js'
import type { MindRef } from '../shift/context.js'

export function ledgerCopyOf(mind: Mind, slot: string): Promise<string | undefined> {
  return mind.read(besideLedger(slot, 'jsonl')).catch(() => '')
}

/** By slot, the committed ledgers of those of a Mind's latest shifts that are not `known`. */
export async function copiedJournals(
  ports: Ports,
  ref: MindRef,
  known: string[],
  most: number,
): Promise<Map<string, Journal<Shift>>> {
  const mind = ports.mind(ref.mind, ref.config)
  const journals = new Map<string, Journal<Shift>>()
  for (const slot of (await mind.slots()).slice(-most)) {
    if (known.includes(slot) || (await ledgerCopyOf(mind, slot)) === undefined) continue
    journals.set(slot, ports.journal(join(ref.mind, besideLedger(slot, 'jsonl')), shiftProjection))
  }
  return journals
}
