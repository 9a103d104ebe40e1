import { hash } from 'node:crypto'
import type { OutboxLine, SessionFolder } from '../../adapters/ports/home.js'
import { parseWorkerLine } from '../../documents/worker-line.js'
import type { Exit, Usage } from '../../events/session.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { isClosing } from '../../projections/shift/lookups.js'
import type { Lease, Shift } from '../../projections/shift/state.js'
import {
  type ParsedLine,
  type ParsedOutboxLine,
  type Post,
  type PostRuling,
  recordDoneFile,
  recordLines,
  ruleOnPosts,
} from '../../rules/lease/outbox.js'
import { clip } from '../../text/printable.js'
import { actorOf, type Ports } from '../ports.js'
import type { ShiftContext } from '../shift/context.js'
import { startOf } from './job.js'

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

export function leaseFolder({ ports, claim }: ShiftContext, lease: string): SessionFolder {
  return ports.home.session(claim.slot, 'leases', lease)
}

export function parseLine(ports: Ports, text: string, tooLong = false): ParsedLine {
  const parsed = tooLong
    ? { reason: `a line may have ${limits.outboxLineBytes} bytes. Put long output in a file, and name the file.` }
    : parseWorkerLine(text)
  return { excerpt: 'line' in parsed ? parsed.line.kind : clip(ports.mask(text), 200), ...parsed }
}

function parseOutboxLine(ports: Ports, { offset, end, text, tooLong }: OutboxLine): ParsedOutboxLine {
  return { offset, end, ...parseLine(ports, text, tooLong) }
}

/** Totals only grow. A later reading may see less, when the agent's own files are gone. */
export function hasGrown(usage: Usage, known: Usage | null): boolean {
  return (usage.tokens ?? -1) > (known?.tokens ?? -1) || (usage.costUsd ?? -1) > (known?.costUsd ?? -1)
}

export function leaseRecord(context: ShiftContext, id: string, actor: string): LeaseRecord {
  const { ports, journal } = context
  const folder = leaseFolder(context, id)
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
      const parsed = lines.map((line) => parseOutboxLine(ports, line))
      for (const item of parsed) {
        const figure = 'line' in item && item.line.kind === 'proof' ? item.line.figure : undefined
        if (figure) await folder.keepFigure(figure, startOf(known()?.checkouts) ?? folder.path)
      }
      await decide((shift, lease) => recordLines(shift, lease, parsed))
      readTo = lines.at(-1)?.end ?? readTo
    }
    if (hasDoneFile) await decide((_shift, lease) => recordDoneFile(lease))
  }

  return {
    folder,
    decide,
    drain,
    async meter(usage) {
      await decide((_shift, { task, lease, metered }) =>
        hasGrown(usage, metered) ? [{ type: 'worker.metered', data: { task, lease, ...usage } }] : [],
      )
    },
    async exited(exit) {
      await decide((shift, { task, lease, exit: recorded }) => {
        const ending = exit.ending === 'stopped' && isClosing(shift) ? 'expired' : exit.ending
        return recorded ? [] : [{ type: 'worker.exited', data: { task, lease, ...exit, ending } }]
      })
    },
  }
}

/** Only a digest of the key is recorded, since a worker chose it. */
export function postOf(ports: Ports, lease: string, text: string, key: string | undefined): Post {
  const digest = key ? hash('sha256', key, 'base64url').slice(0, 22) : null
  return { lease, key: digest, said: parseLine(ports, text) }
}

async function keepFigures(context: ShiftContext, posts: Post[]): Promise<void> {
  for (const { lease: id, said } of posts) {
    if (!('line' in said) || said.line.kind !== 'proof' || !said.line.figure) continue
    const lease = (await context.journal.state()).leases.get(id)
    const folder = leaseFolder(context, id)
    if (lease && !lease.end) await folder.keepFigure(said.line.figure, startOf(lease.checkouts) ?? folder.path)
  }
}

function refusalOf(ruling: 'ended' | 'flood'): Failure {
  return ruling === 'flood'
    ? new Failure(
        'too-many-lines',
        `A lease may send ${limits.outboxLines} lines. From here on only \`done\` is taken.`,
      )
    : new Failure('lease-ended', 'This lease has ended, and its token with it.')
}

/** Records posts with one append. Gives each the seq of its durable event, or why it was refused. */
export async function recordPosts(context: ShiftContext, posts: Post[]): Promise<(number | Failure)[]> {
  await keepFigures(context, posts)
  let rulings: PostRuling[] = []
  let decided: NewEvent[] = []
  const events = await context.journal.transact(actorOf(context.ports, 'watcher'), (shift) => {
    rulings = ruleOnPosts(shift, posts)
    decided = [...new Set(rulings.filter((ruling) => typeof ruling === 'object'))]
    return decided
  })
  const receipts = new Map(
    events.map((event, index) => [
      decided[index],
      event.type === 'worker.rejected' ? new Failure('line-rejected', event.data.reason) : event.seq,
    ]),
  )
  return rulings.map((ruling) => {
    if (typeof ruling === 'string') return refusalOf(ruling)
    return typeof ruling === 'number' ? ruling : (receipts.get(ruling) ?? refusalOf('ended'))
  })
}
