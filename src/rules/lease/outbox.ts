import type { DataOf, NewEvent } from '../../events/vocabulary.js'
import { refuseKind, type SentLine } from '../../events/worker-line.js'
import { limits } from '../../limits.js'
import type { Lease, Shift } from '../../projections/shift/state.js'
import { grouped } from '../../text/wording.js'

/** A worker's line, read as far as it could be. */
export type ParsedLine = { excerpt: string } & ({ line: SentLine } | { reason: string })
export type ParsedOutboxLine = ParsedLine & { offset: number; end: number }

type Place = Pick<DataOf<'worker.reported'>, 'offset' | 'end' | 'posted'>

interface Tally {
  lines: number
  done: boolean
  packet: boolean
  overflowed: boolean
}

const overflow = `an outbox holds at most ${limits.outboxLines} lines; from here on only \`done\` is read`

/** Only a first `done` is taken afterwards, so this rejection stays the last. */
function hasOverflowed({ outbox }: Pick<Lease, 'outbox'>): boolean {
  return outbox.lastRejection === overflow
}

/** Why nobody knows all that a task's sessions said. A decision, a question or a verdict may be among the rest. */
export function unreadLinesOf(shift: Shift, task: string): string | undefined {
  const flooded = [...shift.leases.values()].find((lease) => lease.task === task && hasOverflowed(lease))
  return (
    flooded && `its ${flooded.role} session sent over ${grouped(limits.outboxLines)} lines, and the rest went unread`
  )
}

function refuseLine(role: string, { kind }: SentLine, tally: Tally, drafts: number): string | undefined {
  if (kind === 'packet' && tally.packet) return 'a session may ask for one cluster job'
  // safeguard: cap: drafts
  if (kind === 'draft' && drafts >= limits.draftsPerShift) return `a shift takes ${limits.draftsPerShift} drafts`
  return refuseKind(role, kind)
}

function refuseStrayReply(shift: Shift, task: string, line: SentLine): string | undefined {
  const isStray = line.kind === 'reply' && !shift.tasks.get(task)?.reviews?.replies.has(line.to.trim())
  return isStray ? 'its `to` names no review comment that the worker was given' : undefined
}

/** A finding or a reply is stored as a note. A reviewer witnesses nothing, so its verdict is a finding or a `done`. */
function stored(role: string, line: SentLine): Pick<DataOf<'worker.reported'>, 'line' | 'finding' | 'replyTo'> {
  if (line.kind === 'reply') return { line: { kind: 'note', text: line.text }, replyTo: line.to.trim() }
  if (line.kind === 'finding')
    return { line: { kind: 'note', text: line.text }, finding: { path: line.path || null, line: line.line ?? null } }
  if (line.kind !== 'witness' || role !== 'review') return { line }
  if (line.passed) return { line: { kind: 'done', ...(line.output && { text: line.output }) } }
  return stored(role, { kind: 'finding', text: line.output?.trim() || 'It gave no reason.' })
}

/**
 * Makes the event of each line in turn. Past a lease's limit, one rejection stands for the rest of the flood, and only
 * a first `done` is still taken.
 */
export function lineRecorder(shift: Shift): (lease: Lease, said: ParsedLine, place: Place) => NewEvent | undefined {
  const tallies = new Map<string, Tally>()
  let drafts = shift.drafts.size
  return ({ task, lease, outbox, saidDone, ...grant }, said, place) => {
    const role = grant.gathers ?? grant.role
    const tally = tallies.get(lease) ?? {
      lines: outbox.lines,
      done: saidDone,
      packet: shift.packets.has(lease),
      overflowed: hasOverflowed({ outbox }),
    }
    tallies.set(lease, tally)
    const reject = (reason: string): NewEvent => ({
      type: 'worker.rejected',
      data: { task, lease, reason, excerpt: said.excerpt, ...place },
    })
    const isFirstDone = 'line' in said && said.line.kind === 'done' && !tally.done && !refuseKind(role, 'done')
    // safeguard: cap: lines of an outbox
    if (tally.lines++ >= limits.outboxLines && !isFirstDone) {
      if (tally.overflowed) return undefined
      tally.overflowed = true
      return reject(overflow)
    }
    if ('reason' in said) return reject(said.reason)
    const refused = refuseLine(role, said.line, tally, drafts) ?? refuseStrayReply(shift, task, said.line)
    if (refused) return reject(refused)
    const { line, ...about } = stored(role, said.line)
    tally.done ||= line.kind === 'done'
    tally.packet ||= line.kind === 'packet'
    drafts += line.kind === 'draft' ? 1 : 0
    return { type: 'worker.reported', data: { task, lease, line, ...about, ...place } }
  }
}

/** One event for each line of the outbox that the ledger does not have yet. */
export function recordLines(shift: Shift, lease: Lease, parsed: ParsedOutboxLine[]): NewEvent[] {
  const record = lineRecorder(shift)
  // safeguard: the outbox offset, when recording
  const isNew = ({ offset }: ParsedOutboxLine): boolean => offset >= lease.outbox.offset
  const unrecorded = lease.end ? [] : parsed.filter(isNew)
  return unrecorded.flatMap((item) => record(lease, item, { offset: item.offset, end: item.end }) ?? [])
}

export function recordDoneFile({ task, lease, saidDone, end, outbox }: Lease): NewEvent[] {
  if (saidDone || end) return []
  const { offset } = outbox
  return [{ type: 'worker.reported', data: { task, lease, line: { kind: 'done' }, offset, end: offset } }]
}

/** A line that a worker sent over HTTP. Of those with one `key`, a lease takes the first that is sound. */
export interface Post {
  lease: string
  key: string | null
  said: ParsedLine
}

/** A post's event, which its repeats share; the seq of one that is already recorded; or why it leaves none. */
export type PostRuling = NewEvent | number | 'ended' | 'flood'

/** Rules on posts in turn as on an outbox's lines, and counts both under the same limits. */
export function ruleOnPosts(shift: Shift, posts: Post[]): PostRuling[] {
  const record = lineRecorder(shift)
  const taken = new Map<string, NewEvent>()
  return posts.map(({ lease: id, key, said }) => {
    const lease = shift.leases.get(id)
    if (!lease || lease.end) return 'ended'
    const first = key === null ? undefined : (lease.outbox.keys.get(key) ?? taken.get(`${id} ${key}`))
    if (first !== undefined) return first
    const { offset } = lease.outbox
    const event = record(lease, said, { offset, end: offset, posted: { key } })
    if (key !== null && event?.type === 'worker.reported') taken.set(`${id} ${key}`, event)
    return event ?? 'flood'
  })
}
