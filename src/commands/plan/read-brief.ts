import { basename, isAbsolute, relative } from 'node:path'
import type { Mind } from '../../adapters/ports/mind.js'
import { type ParsedBrief, parseBrief } from '../../documents/brief/parse.js'
import { Failure } from '../../failure.js'
import { isoTime } from '../../text/wording.js'
import type { ShiftRef } from '../shift/context.js'

export function recordPath(slot: string): string {
  return `batches/${slot}.md`
}

export function requireUsableSlot({ slot, brief }: ShiftRef): void {
  if (/^(_|STOP$|host$|ledger\.jsonl)/i.test(slot)) {
    throw new Failure('bad-slot', `The home keeps the name ${slot} for itself. Rename ${basename(brief)}.`)
  }
}

/** A brief's path as messages and the ledger give it: from the Mind's root, where it lies below that. */
export function shownPath(mindRoot: string, file: string): string {
  const inside = isAbsolute(file) ? relative(mindRoot, file) : file
  return inside.startsWith('..') ? file : inside
}

/** A file that is missing or cannot be read is one more error of the brief. `dispatched` defaults to `start`. */
export async function readBrief(mind: Pick<Mind, 'read'>, file: string, start: number): Promise<ParsedBrief> {
  const refused = (message: string): ParsedBrief => ({
    brief: undefined,
    errors: [{ line: 1, message }],
    warnings: [],
    lines: { keys: new Map(), tasks: new Map() },
  })
  try {
    const text = await mind.read(file)
    if (text === undefined) return refused('there is no such brief. `shiftledger brief new` writes one.')
    return parseBrief(text, { defaultDispatched: isoTime(start) })
  } catch (error) {
    if (error instanceof Failure) return refused(error.message)
    throw error
  }
}
