import type { LedgerEvent } from '../../events/vocabulary.js'
import { capital } from '../../text/wording.js'
import { headlineOf } from '../evidence/excerpt.js'
import { type ProofData, proofDataOf } from '../evidence/proof.js'
import { shiftProjection } from '../shift/fold.js'
import { isReverted, lastRefusal } from '../shift/lookups.js'
import { isComplete, mayStart, planOf, type TaskState, taskStatusesOf } from '../shift/task-status.js'
import { changedKeys, describeAmendment, keysBehind, planKeys } from './amendment.js'
import { plainLine, sentenceOf } from './describe.js'
import { type CauseTrace, cite, citeBehind, evidenceBehind, ifChanged, type Step, stepOf } from './trace.js'

interface Explanation extends ProofData {
  task: string
  state: TaskState
  reason: string
  steps: Step[]
}

const machinery = new Set(['lease.accepted', 'worker.metered', 'worktree.removed'])

/** The shift still had something to do for the task. */
function isPending({ shift, task: id }: CauseTrace): boolean {
  const task = shift.tasks.get(id)
  const entry = planOf(shift).get(id)
  if (shift.closed) return false
  if (!task) return !!entry && mayStart(entry)
  if (task.phase === 'finished') return !isComplete(task) && !isReverted(task) && task.hold?.waiting !== false
  return task.phase === 'due' || task.phase === 'working'
}

function planText(trace: CauseTrace, { data }: LedgerEvent<'plan.made'>): string | undefined {
  const { shift, task } = trace
  if ((shift.tasks.get(task)?.phase ?? 'due') !== 'due') return undefined
  const entry = data.entries.find(({ id }) => id === task)
  const on = shift.hosts.size > 1 ? ` on ${data.host}` : ''
  const dropped = shift.hosts.get(data.host)?.plan.has(task) ? `No longer in the plan${on}` : undefined
  const verdict = entry && `${entry.eligible ? 'Planned' : 'Passed over'}${on}: ${entry.reason}`
  const text = ifChanged(trace, `plan ${data.host}`, verdict ?? dropped)
  if (text) cite(trace, ...planKeys)
  return text
}

function verdictText({ shift, evidence }: CauseTrace, { data, seq }: LedgerEvent<'lease.reaped'>): string | undefined {
  const [lease, { verdict }] = [shift.leases.get(data.lease), data]
  if (!lease || !verdict) return undefined
  const isReview = lease.gathers === 'review'
  if (verdict.passed) return isReview ? 'Its reviewer has no objection' : `Its ${lease.role} passed`
  evidence.set(isReview ? 'review' : 'failure', seq)
  if (isReview) return `Its reviewer objects: ${verdict.output}`
  return `Its ${lease.role} failed: ${headlineOf(verdict.output) || 'no output'}`
}

function ownText(trace: CauseTrace, event: LedgerEvent): string | undefined {
  if (machinery.has(event.type)) return undefined
  const text = capital(sentenceOf(event))
  switch (event.type) {
    case 'worker.reported':
      return event.data.line.kind === 'usage' ? undefined : text
    case 'change.seen':
    case 'packet.polled':
      return ifChanged(trace, event.type, text)
    case 'lease.refused':
      citeBehind(trace, event)
      return text
    case 'merge.refused':
      citeBehind(trace, event)
      return text.replace(':', `${evidenceBehind(trace, event.data.code)}:`)
    case 'change.inspected':
      trace.evidence.set('files', event.seq)
      return text
    case 'evidence.found':
      trace.evidence.set(event.data.kind, event.seq)
      return text
    case 'merge.reserved':
      if (event.data.heart) cite(trace, 'heart.read')
      return text
    case 'lease.reaped':
      return verdictText(trace, event) ?? text
    case 'work.sealed':
    case 'branch.updated':
    case 'candidate.discarded':
      trace.evidence.clear()
      return text
    default:
      return text
  }
}

function hearAmendment(trace: CauseTrace, event: LedgerEvent<'brief.amended'>): void {
  const { shift, task, causes } = trace
  const step = stepOf(event, describeAmendment(shift.brief, event.data.brief))
  const changed = changedKeys(shift.brief, event.data.brief)
  for (const key of changed) causes.set(key, step)
  const heldBy = keysBehind(shift.tasks.get(task)?.hold?.code ?? lastRefusal(shift, task)?.code)
  cite(trace, ...changed.filter((key) => heldBy.includes(key)))
}

/** Whether an event about the whole shift bears on the task at once, with no refusal to show it. */
function bearsOnTask(trace: CauseTrace, event: LedgerEvent): boolean {
  const { shift, task, obstacles } = trace
  switch (event.type) {
    case 'shift.stopped':
    case 'brief.suspended':
    case 'shift.closing':
    case 'shift.closed':
      return isPending(trace)
    case 'shift.resumed':
      return ['shift.stopped', 'agent.paused'].filter((cause) => obstacles.delete(cause)).length > 0
    case 'brief.restored':
      return obstacles.delete('brief.suspended')
    case 'agent.paused':
    case 'mind.overwritten':
      return shift.leases.get(event.data.lease)?.task === task
    case 'host.slept':
      return shift.leases.get(shift.tasks.get(task)?.lease ?? '')?.host === event.data.host
    default:
      return false
  }
}

function mindText(trace: CauseTrace, { data }: LedgerEvent<'mind.committed'>): string | undefined {
  const problem = data.problems.find(({ task }) => task === trace.task)?.reason
  const path = data.tasks.find(({ task }) => task === trace.task)?.path
  const text = problem ? `Its file in the Mind was not updated: ${problem}` : path && `Its file is now at ${path}`
  return ifChanged(trace, 'mind', text)
}

function hear(trace: CauseTrace, event: LedgerEvent): void {
  const tell = (text: string | undefined) => text && trace.steps.set(event.seq, stepOf(event, text))
  if (event.type === 'plan.made') tell(planText(trace, event))
  else if (event.type === 'mind.committed') tell(mindText(trace, event))
  else if (event.type === 'brief.amended') hearAmendment(trace, event)
  else if ('task' in event.data) tell(event.data.task === trace.task ? ownText(trace, event) : undefined)
  else if (!event.type.startsWith('tick.')) {
    trace.causes.set(event.type, stepOf(event, sentenceOf(event)))
    if (bearsOnTask(trace, event)) cite(trace, event.type)
  }
}

/** Why a task ran, waited, merged or did not, with the events that say so. Undefined if no plan ever held it. */
export function explainTask(events: LedgerEvent[], task: string): Explanation | undefined {
  const shift = shiftProjection.initial()
  const trace: CauseTrace = {
    task,
    shift,
    steps: new Map(),
    causes: new Map(),
    told: new Map(),
    obstacles: new Set(),
    evidence: new Map(),
  }
  for (const event of events) {
    hear(trace, event)
    shiftProjection.evolve(shift, event)
  }
  const steps = [...trace.steps.values()].sort((a, b) => a.seq - b.seq)
  if (steps.length === 0) return undefined
  const standing = taskStatusesOf(shift).find(({ id }) => id === task)
  return {
    task,
    state: standing?.state ?? 'skipped',
    reason: plainLine(standing?.reason ?? 'no longer in the plan'),
    steps,
    ...proofDataOf(shift, task),
  }
}
