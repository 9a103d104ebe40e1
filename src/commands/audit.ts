import type { Mind, WorkerEdit } from '../adapters/ports/mind.js'
import { type Finding, startAudit } from '../audit/audit.js'
import type { Head } from '../events/values.js'
import { isKnown, type LedgerEvent, type StoredEvent } from '../events/vocabulary.js'
import { messageOf } from '../failure.js'
import { shiftProjection } from '../projections/shift/fold.js'
import type { Shift } from '../projections/shift/state.js'
import type { Log } from '../store/log.js'
import { type Verification, verifyLedger } from '../store/verify.js'
import type { Ports } from './ports.js'

/** What a Mind can add to the evidence of a ledger file. */
export interface MindRecord {
  anchors: Head[]
  workerEdits: WorkerEdit[]
}

export interface AuditReport {
  ok: boolean
  events: number
  head: Head
  /** How many of the Mind's commits the ledger was checked against. */
  anchors: number
  findings: Finding[]
  /** The leases that ran without the sandbox, if any did. That breaks no rule. */
  unconfined?: { seq: number; task: string; lease: string }[]
}

/** The Mind's record of a slot. If it cannot be read, that is said, and the ledger is judged alone. */
export async function askMind(ports: Ports, mind: Mind, slot: string): Promise<MindRecord> {
  try {
    return await mind.traces(await mind.config(), slot)
  } catch (error) {
    ports.warn(`Not checked against the Mind: ${messageOf(error)}`)
    return { anchors: [], workerEdits: [] }
  }
}

/** Every event, less those of a later version. */
export async function knownEvents(log: Log): Promise<LedgerEvent[]> {
  const events: LedgerEvent[] = []
  for await (const event of log.read()) if (isKnown(event)) events.push(event)
  return events
}

/** The state after the last event that `isWithin` accepts, folded from the first line and from no snapshot. */
export async function replay(log: Log, isWithin: (event: StoredEvent) => boolean): Promise<Shift> {
  const shift = shiftProjection.initial()
  for await (const event of log.read()) {
    if (!isWithin(event)) break
    if (isKnown(event)) shiftProjection.evolve(shift, event)
    else shift.head = { seq: event.seq, hash: event.hash }
  }
  return shift
}

function faultOf(rule: string, { ok, line = 0, reason = '' }: Verification): Finding[] {
  return ok ? [] : [{ rule, seq: line, message: reason }]
}

/** The chain, the invariants at each sound event, and whatever the Mind knows. */
export async function auditLedger(log: Log, { anchors, workerEdits }: MindRecord): Promise<AuditReport> {
  const chain = await verifyLedger(log)
  const anchored = chain.ok && anchors.length > 0 ? faultOf('anchor', await verifyLedger(log, anchors)) : []
  const audit = startAudit()
  const grants = new Map<unknown, number>()
  const accounted = new Set<unknown>()
  const unconfined: AuditReport['unconfined'] = []
  for await (const event of chain.events > 0 ? log.read() : []) {
    audit.see(event)
    if (event.type === 'lease.granted') grants.set(event.data.lease, event.seq)
    if (event.type === 'mind.overwritten') accounted.add(event.data.commit)
    if (isKnown(event) && event.type === 'worker.spawned' && event.data.sandbox === null)
      unconfined.push({ seq: event.seq, task: event.data.task, lease: event.data.lease })
    if (event.seq >= chain.events) break
  }
  const edits = workerEdits.flatMap(({ commit, lease, files }) => {
    const seq = accounted.has(commit) ? undefined : grants.get(lease)
    return seq
      ? { rule: 'mind-edit', seq, message: `its worker's commit ${commit} changed ${files.join(', ')} in the Mind` }
      : []
  })
  const findings = [...audit.findings(), ...edits, ...faultOf('chain', chain), ...anchored]
  return {
    ok: findings.length === 0,
    events: chain.events,
    head: chain.head,
    anchors: anchors.length,
    findings,
    ...(unconfined.length > 0 && { unconfined }),
  }
}
