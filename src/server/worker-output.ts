import { leaseFolder } from '../commands/lease/record.js'
import { openTranscript } from '../commands/lease/session.js'
import type { ShiftContext } from '../commands/shift/context.js'
import { limits } from '../limits.js'
import type { Lease } from '../projections/shift/state.js'
import { clip, clipStart, oneLine } from '../text/printable.js'
import { withShortStacks } from '../text/stack-trace.js'

const stepsShown = 12
const stepChars = 200

/** A page asks every few seconds, so each live lease's output is read on from where it was left. */
const transcripts = new Map<string, { journal: ShiftContext['journal']; read: ReturnType<typeof openTranscript> }>()

async function stepsOf(context: ShiftContext, lease: Lease): Promise<string | undefined> {
  const { ports } = context
  const kind = lease.agent?.kind ?? 'command'
  for (const [id, { journal }] of transcripts) if (journal.lastKnown().leases.get(id)?.end) transcripts.delete(id)
  if (kind === 'command') return undefined
  const read = transcripts.get(lease.lease)?.read ?? openTranscript(ports, leaseFolder(context, lease.lease), kind)
  transcripts.set(lease.lease, { journal: context.journal, read })
  const { turns, toolCalls, result } = await read(false)
  const steps = toolCalls
    .slice(-stepsShown)
    .map(
      ({ tool, input, failed }) =>
        `${tool}${failed ? ' (failed)' : ''}: ${clip(oneLine(ports.mask(input)), stepChars)}`,
    )
  return turns > 0 || steps.length > 0 ? [...steps, result ?? ''].join('\n') : undefined
}

/** A known agent's latest steps, or else the end of what the worker printed. Masked before it is cut. */
export async function latestOutput(context: ShiftContext, lease: Lease): Promise<string> {
  const text = (await stepsOf(context, lease)) ?? (await leaseFolder(context, lease.lease).tail(4 * limits.outputChars))
  return clipStart(withShortStacks(context.ports.mask(text ?? lease.exit?.output ?? '')).trim(), limits.outputChars)
}
