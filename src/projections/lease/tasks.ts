import type { Cause } from '../../events/lease.js'
import { isPermanent } from '../../events/permanent.js'
import type { FailureCause } from '../../events/values.js'
import type { DataOf, LedgerEvent } from '../../events/vocabulary.js'
import { oneLine } from '../../text/printable.js'
import { contentsOf } from '../evidence/lookups.js'
import type { Handlers } from '../projection.js'
import { forWorker, markReturned, unreadWords, type Word } from '../review/words.js'
import type { Evidence, Lease, RetryState, Shift, TaskRecord } from '../shift/state.js'

const remarksKept = 20

function newRecord(recorded: DataOf<'task.recorded'>): TaskRecord {
  const { task, document, repos, source, reason, decisions = [], undone, returned } = recorded
  return {
    id: task,
    document,
    repos,
    source,
    reason,
    phase: 'due',
    due: { cause: 'first', remark: null },
    lease: null,
    workLease: null,
    host: null,
    folder: null,
    checkouts: [],
    deaths: 0,
    repairs: 0,
    repairedFor: [],
    failedContents: [],
    refused: new Map(),
    ending: null,
    summary: null,
    proof: null,
    decisions: [...decisions],
    ...(undone && { undone }),
    ...(returned && { returned }),
    latestDecision: null,
    ideas: [],
    notes: [],
    question: null,
    packet: null,
    result: null,
    setbacks: new Map(),
    hold: null,
    rechecker: null,
    recheckedSeq: 0,
    reviewed: null,
  }
}

function remember(remarks: string[], text: string): void {
  if (remarks.push(text) > remarksKept) remarks.shift()
}

/** Each repair's worker tends to report again what the first one did. */
function rememberOnce(remarks: string[], text: string): void {
  const plain = (it: string): string => oneLine(it).toLowerCase().replace(/\.$/, '')
  if (!remarks.some((it) => plain(it) === plain(text))) remember(remarks, text)
}

export function makeDue(task: TaskRecord, cause: Cause, remark: string | null): void {
  task.phase = 'due'
  task.due = { cause, remark }
  task.question = null
  delete task.unread
}

function sendBack(shift: Shift, task: TaskRecord, cause: Cause, words: Word[]): void {
  markReturned(shift, task, words)
  makeDue(task, cause, words.map(forWorker).join('\n\n'))
  task.unread = words
}

export function another(
  previous: RetryState | null | undefined,
  at: string,
  { reason, code }: FailureCause,
): RetryState {
  const permanentCount = (previous?.permanentCount ?? 0) + Number(isPermanent({ reason, code }))
  return { count: (previous?.count ?? 0) + 1, permanentCount, at, reason, code }
}

function isFailedVerdict({ kind, passed }: Evidence): boolean {
  return passed === false && ['witness', 'check', 'review'].includes(kind)
}

function endWork(shift: Shift, task: TaskRecord, lease: Lease, event: LedgerEvent<'lease.reaped'>): void {
  const { outcome, reason } = event.data
  task.ending = reason
  if (outcome === 'refused') task.refused.set(lease.host, another(task.refused.get(lease.host), event.at, event.data))
  else task.refused.clear()
  if (outcome === 'released' || outcome === 'parked') task.result = null
  if (outcome === 'released') {
    task.phase = 'finished'
  } else if (outcome === 'parked') {
    task.phase = 'parked'
    task.question = lease.question
    shift.milestone = event.seq
  } else {
    if (outcome === 'dead') task.deaths += 1
    // The remark that this lease was given, such as an answer, still stands for the next.
    makeDue(task, outcome === 'dead' ? 'death' : 'again', lease.remark)
  }
}

export const tasks: Handlers<Shift> = {
  'task.recorded'(shift, { data }) {
    const known = shift.tasks.get(data.task)
    if (!known) shift.tasks.set(data.task, newRecord(data))
    else Object.assign(known, { document: data.document, repos: data.repos })
  },
  'lease.granted'(shift, { data }) {
    const task = shift.tasks.get(data.task)
    // Nothing waits for the hunks: their lease gives way to whatever the task needs next.
    if (!task || data.gathers === 'hunks') return
    task.lease = data.lease
    if (data.role !== 'work') return
    if (data.cause === 'repair' && data.repairs !== 'review-comments') task.repairs += 1
    if (data.repairs) task.repairedFor.push(data.repairs)
    // A conflict or a comment says nothing against the files themselves.
    const hasFailed =
      !['conflict', 'review-comments'].includes(data.repairs ?? '') || task.result?.evidence.some(isFailedVerdict)
    if (data.repairs && task.result && hasFailed) task.failedContents.push(...contentsOf(task.result))
    task.latestDecision = null
    // Work begins afresh after a revert, or on a host that lacks the worktrees.
    const wasMerged = task.result?.changes.some((change) => change.merge)
    if (task.host !== data.host || wasMerged) task.checkouts = []
    if (wasMerged) task.result = null
    delete task.revertReason
    task.phase = 'working'
    task.workLease = data.lease
    task.host = data.host
    task.hold = null
    task.reviewed = null
    task.setbacks.clear()
  },
  'worker.spawned'(shift, { data }) {
    const task = shift.tasks.get(data.task)
    if (task?.workLease !== data.lease) return
    task.folder = data.folder
    task.checkouts = data.checkouts.map(
      (checkout) => task.checkouts.find((it) => it.repo === checkout.repo) ?? checkout,
    )
  },
  'worker.reported'(shift, { data: { task: id, lease, line } }) {
    const task = shift.tasks.get(id)
    if (!task) return
    if (line.kind === 'idea') rememberOnce(task.ideas, line.text)
    if (task.workLease !== lease) return
    if (line.kind === 'note') remember(task.notes, line.text)
    if (line.kind === 'decision') {
      rememberOnce(task.decisions, line.text)
      task.latestDecision = line.text
    }
    if (line.kind === 'proof') task.proof = { ...(task.proof?.lease === lease ? task.proof : {}), ...line, lease }
    if (line.kind === 'done') task.summary = line.text ?? task.summary
  },
  'lease.reaped'(shift, event) {
    const task = shift.tasks.get(event.data.task)
    const lease = shift.leases.get(event.data.lease)
    if (!task || !lease) return
    task.lease = null
    if (lease.role === 'work') endWork(shift, task, lease, event)
  },
  'task.abandoned'(shift, { data, seq }) {
    const task = shift.tasks.get(data.task)
    if (!task) return
    task.phase = 'abandoned'
    task.ending = data.reason
    shift.milestone = seq
  },
  'task.dropped'(shift, { data: { task: id, text }, seq }) {
    const task = shift.tasks.get(id)
    if (!task) return
    task.phase = 'abandoned'
    task.dropped = { text }
    task.ending = `a person dropped it${text ? `: ${text}` : ''}`
    task.undone = `a person dropped it in ${shift.slot}`
    task.question = null
    task.hold = null
    shift.milestone = seq
  },
  'task.answered'(shift, { data }) {
    const task = shift.tasks.get(data.task)
    if (!task) return
    const [unread, { text }] = [unreadWords(task), data]
    const replaced = unread.map((word) => (word.kind === 'answer' ? { ...word, text } : word))
    if (unread.some(({ kind }) => kind === 'answer')) sendBack(shift, task, task.due.cause, replaced)
    else sendBack(shift, task, 'answer', [{ kind: 'answer', question: task.question ?? 'for a cluster job', text }])
  },
  'task.retried'(shift, { data }) {
    const task = shift.tasks.get(data.task)
    if (!task) return
    if (task.result?.changes.some(({ seen }) => seen?.state === 'closed'))
      task.undone = `its branch or pull request was closed in ${shift.slot}`
    // What no worker has acted on yet, such as an answer, still stands.
    const standing = unreadWords(task).filter(({ kind }) => kind !== 'remark' || !data.replaces)
    sendBack(shift, task, 'retry', [...standing, { kind: 'remark', text: data.text }])
    shift.refusals.delete(data.task)
    delete task.dropped
    task.deaths = 0
    task.repairs = 0
    task.repairedFor = []
    task.failedContents = []
    task.refused.clear()
  },
  'task.launched'(shift, { data }) {
    shift.launched.add(data.task)
    shift.refusals.delete(data.task)
  },
  'task.reviewed'(shift, { data, seq }) {
    const task = shift.tasks.get(data.task)
    if (task?.result?.needsProof && task.result.changes.length === 0) shift.milestone = seq
    if (task) task.reviewed = data.action
    if (!task || !data.text) return
    const words: Word[] = [
      { kind: 'revert', text: data.text },
      ...unreadWords(task).filter(({ kind }) => kind !== 'revert'),
    ]
    task.revertReason = data.text
    if (task.phase === 'due') sendBack(shift, task, task.due.cause, words)
    else markReturned(shift, task, words)
  },
}
