import type { Grant, Outcome } from '../events/lease.js'
import type { LedgerEvent } from '../events/vocabulary.js'
import { type Check, type Facts, liveLease, type Report } from './facts.js'

// Stated here, not imported, so that loosening the watcher's limits cannot quietly loosen the audit.
const deathsAllowed = 2
const repairsAllowed = 2

const restingOutcomes: Outcome[] = ['released', 'parked', 'runaway']

interface History {
  deaths: number
  repairs: number
  /** Why the task needs a reason to run again; `broken` once something has called for a repair. */
  rest: { how: string; seq: number; broken: boolean } | null
}

function judge({ task, cause }: Grant, history: History, report: Report): void {
  const { deaths, repairs, rest } = history
  if (deaths >= deathsAllowed) report('deaths', `${task} was dispatched after ${deaths} deaths, with no retry`)
  if (rest && !(cause === 'repair' && rest.broken)) {
    report('redispatch', `${task} was dispatched with no recorded reason since event ${rest.seq} (${rest.how})`)
  }
  if (cause === 'repair' && repairs >= repairsAllowed) {
    report('repairs', `${task} was sent for repair ${repairs + 1}, and the most is ${repairsAllowed}`)
  }
}

function callForRepair({ rest }: History): void {
  if (rest) rest.broken = true
}

function reap(history: History, { data, seq }: LedgerEvent<'lease.reaped'>, facts: Facts): void {
  const role = liveLease(facts, data.lease)?.role
  if (role === 'check' && data.verdict?.passed === false) callForRepair(history)
  if (role !== 'work') return
  if (data.outcome === 'dead') history.deaths += 1
  if (restingOutcomes.includes(data.outcome)) history.rest = { how: data.outcome, seq, broken: false }
}

function follow(history: History, event: LedgerEvent, facts: Facts): void {
  const { type, data, seq } = event
  if (type === 'lease.reaped') reap(history, event, facts)
  if (type === 'task.abandoned') history.rest = { how: 'abandoned', seq, broken: false }
  if (type === 'change.seen' && (data.checks === 'red' || data.conflicts.length > 0)) callForRepair(history)
  if (type === 'task.answered' || type === 'packet.ended') history.rest = null
  if (type === 'task.retried') Object.assign(history, { deaths: 0, repairs: 0, rest: null })
  if (type === 'lease.granted' && data.role === 'work') {
    history.rest = null
    if (data.cause === 'repair') history.repairs += 1
  }
}

/** No task runs in a loop: each further dispatch is bounded, or has its reason in the ledger. */
export function checkRedispatch(): Check {
  const histories = new Map<string, History>()
  return (event, facts, report) => {
    if (!('task' in event.data) || event.data.task === null) return
    const history = histories.get(event.data.task) ?? { deaths: 0, repairs: 0, rest: null }
    histories.set(event.data.task, history)
    if (event.type === 'lease.granted' && event.data.role === 'work') judge(event.data, history, report)
    follow(history, event, facts)
  }
}
