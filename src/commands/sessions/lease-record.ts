import type { OutboxLine, SessionFolder } from '../../adapters/ports/home.js'
import { parseWorkerLine } from '../../documents/worker-line.js'
import type { Exit, Usage } from '../../events/session.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { limits } from '../../limits.js'
import type { Lease, Shift } from '../../projections/shift/state.js'
import { clip } from '../../projections/text.js'
import { type Heard, recordDoneFile, recordLines, type Said } from '../../rules/leases/outbox.js'
import type { Handle } from '../handle.js'
import type { World } from '../world.js'

/** A lease's way from its folder into the ledger. The supervisor takes it, or the tick if the supervisor died. */
export interface LeaseRecord {
  folder: SessionFolder
  /** Decides on the lease, while it is live. Returns whether anything was appended. */
  decide(rule: (shift: Shift, lease: Lease, now: number) => NewEvent[]): Promise<boolean>
  /** Records the outbox's new lines and the done file. `final` once the agent is gone. */
  drain(final: boolean): Promise<void>
  meter(usage: Usage): Promise<void>
  exited(exit: Exit): Promise<void>
}

export function leaseFolder({ world, claim }: Handle, lease: string): SessionFolder {
  return world.home.session(claim.slot, 'leases', lease)
}

export function hearText(world: World, text: string, tooLong = false): Said {
  const parsed = tooLong
    ? { reason: `a line may have ${limits.outboxLineBytes} bytes. Put long output in a file, and name the file.` }
    : parseWorkerLine(text)
  return { excerpt: 'line' in parsed ? parsed.line.kind : clip(world.mask(text), 200), ...parsed }
}

function hear(world: World, { offset, end, text, tooLong }: OutboxLine): Heard {
  return { offset, end, ...hearText(world, text, tooLong) }
}

export function leaseRecord(handle: Handle, id: string, actor: string): LeaseRecord {
  const { world, journal } = handle
  const folder = leaseFolder(handle, id)
  // Lines past the limit leave no event, so the ledger's offset alone would have them read again and again.
  let readTo = 0
  const known = (): Lease | undefined => journal.lastKnown().leases.get(id)

  const decide: LeaseRecord['decide'] = async (rule) => {
    const events = await journal.transact(actor, (shift, now) => {
      const lease = shift.leases.get(id)
      return lease && !lease.end ? rule(shift, lease, now) : []
    })
    return events.length > 0
  }

  async function drain(final: boolean): Promise<void> {
    const saidDone = (await journal.state()).leases.get(id)?.saidDone
    // Looked at first: whatever the worker wrote before it made this file is then in the outbox.
    const hasDoneFile = !saidDone && (await folder.hasDoneFile())
    for (;;) {
      const lines = await folder.outbox(Math.max(readTo, known()?.outbox.offset ?? 0), final)
      if (lines.length === 0) break
      const heard = lines.map((line) => hear(world, line))
      for (const item of heard) {
        const figure = 'line' in item && item.line.kind === 'proof' ? item.line.figure : undefined
        if (figure) await folder.keepFigure(figure, known()?.checkouts[0]?.path ?? folder.path)
      }
      await decide((shift, lease) => recordLines(shift, lease, heard))
      readTo = lines.at(-1)?.end ?? readTo
    }
    if (hasDoneFile) await decide((_shift, lease) => recordDoneFile(lease))
  }

  return {
    folder,
    decide,
    drain,
    async meter(usage) {
      await decide((_shift, { task, lease, metered }) => {
        // Totals only grow. A later reading may see less, when the agent's own files are gone.
        const isNews = (usage.tokens ?? -1) > (metered?.tokens ?? -1) || (usage.costUsd ?? 0) > (metered?.costUsd ?? 0)
        return isNews ? [{ type: 'worker.metered', data: { task, lease, ...usage } }] : []
      })
    },
    async exited(exit) {
      await decide((shift, { task, lease, exit: recorded }) => {
        const ending = exit.ending === 'stopped' && shift.closing ? 'expired' : exit.ending
        return recorded ? [] : [{ type: 'worker.exited', data: { task, lease, ...exit, ending } }]
      })
    },
  }
}
