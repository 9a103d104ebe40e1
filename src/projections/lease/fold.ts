import type { DataOf } from '../../events/vocabulary.js'
import type { WorkerLine } from '../../events/worker-line.js'
import { limits } from '../../limits.js'
import { clip } from '../../text/printable.js'
import type { Handlers } from '../projection.js'
import { liveLeases, stampOf } from '../shift/lookups.js'
import type { Lease, Shift } from '../shift/state.js'

/** The lease that an event is about, now marked with that event's seq. */
function touch(shift: Shift, { data, seq }: { data: { lease: string }; seq: number }): Lease | undefined {
  const lease = shift.leases.get(data.lease)
  if (lease) lease.seq = seq
  return lease
}

function advanceOutbox({ outbox }: Lease, end: number): void {
  // safeguard: the outbox offset, in the state
  outbox.offset = Math.max(outbox.offset, end)
  outbox.lines += 1
}

function applyLine(lease: Lease, line: WorkerLine, at: string): void {
  if (line.kind === 'usage') lease.reportedTokens = (lease.reportedTokens ?? 0) + line.tokens
  if (line.kind === 'witness') lease.witnessed = line
  if (line.kind === 'done') lease.saidDone = true
  if (line.kind === 'question') lease.question = lease.question ? `${lease.question}\n${line.text}` : line.text
  if (line.kind === 'done' || line.kind === 'question' || line.kind === 'packet') lease.finishedAt ??= at
}

function addFinding(lease: Lease, { line, finding }: DataOf<'worker.reported'>): void {
  if (!finding || line.kind !== 'note') return
  lease.findings ??= []
  if (lease.findings.length < limits.findings)
    lease.findings.push({ ...finding, text: clip(line.text, limits.outputChars) })
}

/** The lowest number, from 1, that no live lease has for a checkout of this repo. */
function freeCheckout(shift: Shift, repo: string | undefined): number {
  const taken = liveLeases(shift).flatMap(({ heads, checkoutNumber }) =>
    heads[0]?.repo === repo ? checkoutNumber : [],
  )
  let number = 1
  while (taken.includes(number)) number++
  return number
}

export const leases: Handlers<Shift> = {
  'lease.granted'(shift, event) {
    const { task, lease, role, cause, host, tick, agent, reservedTokens, heads, remark } = event.data
    shift.leases.set(lease, {
      task,
      lease,
      role,
      cause,
      host,
      tick,
      agent,
      reservedTokens,
      heads,
      remark,
      granted: stampOf(event),
      seq: event.seq,
      supervisor: null,
      process: null,
      spawnedAt: null,
      checkouts: [],
      outbox: { offset: 0, lines: 0, rejected: 0, lastRejection: null, keys: new Map() },
      finishedAt: null,
      saidDone: false,
      question: null,
      witnessed: null,
      reportedTokens: null,
      metered: null,
      exit: null,
      end: null,
      ...(event.data.gathers && { gathers: event.data.gathers }),
      ...(event.data.reservedUsd && { reservedUsd: event.data.reservedUsd }),
      ...(event.data.resumes && { resumes: event.data.resumes }),
      ...(role !== 'work' && heads.length === 1 && { checkoutNumber: freeCheckout(shift, heads[0]?.repo) }),
      ...(event.data.comments && { comments: event.data.comments }),
    })
    shift.live.add(lease)
    if (event.data.gathers !== 'hunks') shift.refusals.delete(task)
  },
  'lease.refused'(shift, { data: { task, host, code, reason } }) {
    const others = [...(shift.refusals.get(task) ?? [])].filter(([name]) => name !== host)
    shift.refusals.set(task, new Map(others).set(host, { code, reason }))
  },
  'lease.accepted'(shift, event) {
    const lease = touch(shift, event)
    if (lease) lease.supervisor = event.data.supervisor
  },
  'worker.spawned'(shift, event) {
    const lease = touch(shift, event)
    if (!lease) return
    lease.process = event.data.process
    lease.spawnedAt = event.at
    lease.checkouts = event.data.checkouts
    if (event.data.sandbox !== undefined) lease.confined = event.data.sandbox !== null
  },
  'worker.reported'(shift, event) {
    const lease = touch(shift, event)
    if (!lease) return
    advanceOutbox(lease, event.data.end)
    if (event.data.posted?.key) lease.outbox.keys.set(event.data.posted.key, event.seq)
    applyLine(lease, event.data.line, event.at)
    addFinding(lease, event.data)
  },
  'worker.rejected'(shift, event) {
    const lease = touch(shift, event)
    if (!lease) return
    advanceOutbox(lease, event.data.end)
    lease.outbox.rejected += 1
    lease.outbox.lastRejection = event.data.reason
  },
  'worker.metered'(shift, event) {
    const lease = touch(shift, event)
    const { tokens, cacheReadTokens, costUsd, inputTokens } = event.data
    if (lease) lease.metered = { tokens, cacheReadTokens, costUsd, ...(inputTokens && { inputTokens }) }
  },
  'worker.exited'(shift, event) {
    const lease = touch(shift, event)
    const { code, signal, ending, trouble, session, tooLong, denials, output, tests, failing } = event.data
    if (lease)
      lease.exit = {
        code,
        signal,
        ending,
        trouble,
        ...(session && { session }),
        ...(tooLong && { tooLong }),
        denials,
        ...(event.data.blocked && { blocked: event.data.blocked }),
        output,
        ...(tests && { tests }),
        ...(failing && { failing }),
        ...stampOf(event),
      }
  },
  'lease.reaped'(shift, event) {
    const lease = touch(shift, event)
    const { outcome, reason, code } = event.data
    if (lease) lease.end = { outcome, reason, ...(code && { code }), ...stampOf(event) }
    shift.live.delete(event.data.lease)
  },
}
