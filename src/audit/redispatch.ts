import type { Grant, Outcome } from '../events/lease.js'
import type { RefusalCode } from '../events/refusals.js'
import type { LedgerEvent } from '../events/vocabulary.js'
import { type Check, claimsNewBehaviour, type Facts, judgeOf, liveLease, type Report } from './facts.js'

// Stated here, not imported, so that loosening the watcher's limits cannot quietly loosen the audit.
const deathsAllowed = 2
const repairsAllowed = 2
const commentRoundsAllowed = 3
const repairedOnce: RefusalCode[] = ['proves-nothing', 'reviewer-objects']

/** What a failure of each judge calls for. */
const faultsByJudge = new Map<string, RefusalCode>([
  ['check', 'checks-red'],
  ['witness', 'witness-failed'],
  ['review', 'reviewer-objects'],
])

const restingOutcomes: Outcome[] = ['released', 'parked', 'runaway']

interface History {
  deaths: number
  /** What each repair was for, where its grant says. */
  repairs: (RefusalCode | undefined)[]
  /** Why the task needs a reason to run again; `faults` are those that have since called for a repair. */
  rest: { how: string; seq: number; faults: Set<RefusalCode> } | null
}

/** Under policy 1 only a red check or a conflict is repaired, and the grant does not say which. */
function isCalledFor({ repairs, comments }: Grant, faults: Set<RefusalCode>, policy: number): boolean {
  if (policy >= 2 && repairs === 'review-comments') return !!comments?.some(({ threads }) => threads.length > 0)
  return policy >= 2 && repairs ? faults.has(repairs) : faults.has('checks-red') || faults.has('conflict')
}

function judge(grant: Grant, history: History, { policy }: Facts, report: Report): void {
  const { task, cause, repairs: fault } = grant
  const { deaths, repairs, rest } = history
  if (deaths >= deathsAllowed) report('deaths', `${task} was dispatched after ${deaths} deaths, with no retry`)
  if (rest && !(cause === 'repair' && isCalledFor(grant, rest.faults, policy))) {
    report('redispatch', `${task} was dispatched with no recorded reason since event ${rest.seq} (${rest.how})`)
  }
  if (cause !== 'repair') return
  const isRound = fault === 'review-comments'
  const made = repairs.filter((it) => (it === 'review-comments') === isRound).length
  const allowed = isRound ? commentRoundsAllowed : repairsAllowed
  if (made >= allowed) {
    report('repairs', `${task} was sent for repair ${made + 1}, and the most is ${allowed}`)
  } else if (policy >= 2 && fault && repairedOnce.includes(fault) && repairs.includes(fault)) {
    report('repairs', `${task} was sent for a second repair of ${fault}`)
  }
}

function faultsIn({ type, data }: LedgerEvent, facts: Facts): RefusalCode[] {
  if (type === 'change.seen') {
    const faults: RefusalCode[] = data.checks === 'red' ? ['checks-red'] : []
    return data.conflicts.length > 0 ? [...faults, 'conflict'] : faults
  }
  if (type === 'closeout.failed' && data.code === 'hook-refused') return [data.code]
  if (type === 'evidence.found' && data.kind === 'old-code' && data.passed) {
    return claimsNewBehaviour(facts.tasks.get(data.task)) ? ['proves-nothing'] : []
  }
  const failed = type === 'lease.reaped' && data.verdict?.passed === false && liveLease(facts, data.lease)
  const fault = failed && faultsByJudge.get(judgeOf(failed))
  return fault ? [fault] : []
}

function reap(history: History, { data, seq }: LedgerEvent<'lease.reaped'>, facts: Facts): void {
  if (liveLease(facts, data.lease)?.role !== 'work') return
  if (data.outcome === 'dead') history.deaths += 1
  if (restingOutcomes.includes(data.outcome)) history.rest = { how: data.outcome, seq, faults: new Set() }
}

function follow(history: History, event: LedgerEvent, facts: Facts): void {
  const { type, data, seq } = event
  if (type === 'lease.reaped') reap(history, event, facts)
  if (type === 'task.abandoned') history.rest = { how: 'abandoned', seq, faults: new Set() }
  if (type === 'task.dropped') history.rest = { how: 'dropped', seq, faults: new Set() }
  for (const fault of faultsIn(event, facts)) history.rest?.faults.add(fault)
  if (type === 'task.answered' || type === 'packet.ended') history.rest = null
  if (type === 'task.retried') Object.assign(history, { deaths: 0, repairs: [], rest: null })
  if (type === 'lease.granted' && data.role === 'work') {
    history.rest = null
    if (data.cause === 'repair') history.repairs.push(data.repairs)
  }
}

/** No task runs in a loop: each further dispatch is bounded, or has its reason in the ledger. */
export function checkRedispatch(): Check {
  const histories = new Map<string, History>()
  return (event, facts, report) => {
    if (!('task' in event.data) || event.data.task === null) return
    const history = histories.get(event.data.task) ?? { deaths: 0, repairs: [], rest: null }
    histories.set(event.data.task, history)
    if (event.type === 'lease.granted' && event.data.role === 'work') judge(event.data, history, facts, report)
    follow(history, event, facts)
  }
}
