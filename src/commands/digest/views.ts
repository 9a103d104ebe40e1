import { digestOf } from '../../projections/digest/markdown.js'
import { countersOf } from '../../projections/shift/counters.js'
import { oneLine } from '../../text/printable.js'
import { keepCopy } from '../hosts/copy.js'
import type { ShiftContext } from '../shift/context.js'

/** Writes the files in the shift's folder that are drawn from its ledger. */
export async function writeViews(context: ShiftContext, logLine?: string): Promise<void> {
  const [{ home }, { slot }, { journal }] = [context.ports, context.claim, context]
  const shift = await journal.state()
  const [counters, digest] = [`${JSON.stringify(countersOf(shift), null, 2)}\n`, digestOf(shift)]
  await Promise.all([
    home.write(`${slot}/counters.json`, counters),
    home.write(`${slot}/digest.md`, digest),
    keepCopy(context),
    logLine && home.appendText(`${slot}/tick.log`, `${oneLine(logLine)}\n`),
  ])
}
