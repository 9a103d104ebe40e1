import type { Alert } from '../../events/orchestrator.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import type { ProcessId } from '../../events/values.js'
import type { NewEvent } from '../../events/vocabulary.js'
import type { PushClass } from '../../events/worker-line.js'
import { limits } from '../../limits.js'
import { taskCommand } from '../../projections/review/commands.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { planOf } from '../../projections/shift/task-status.js'
import { refuseCaps } from '../lease/guards.js'
import { refuseRevoked } from './autonomy.js'
import { isExpired } from './grant.js'
import { pendingWork } from './pending-work.js'

/** A job runs a little past its limit before Slurm ends it. */
const clusterOverrun = 1.1

function alert(kind: PushClass, cause: string, text: string, task: string | null = null): Alert {
  return { cause: `${kind}:${cause}`, class: kind, text, task }
}

/** By the lease that asked, since a task's next question is another cause. */
function questionAlert(shift: Shift, { id, workLease, question }: TaskRecord): Alert {
  const text = `The shift waits on one answer: ${taskCommand(shift, 'answer', id)}\n${id} asks: ${question}`
  return alert('blocked', `question-${workLease}`, text, id)
}

function askingTasks(shift: Shift): TaskRecord[] {
  return [...shift.tasks.values()].filter((task) => task.phase === 'parked' && task.question)
}

/** Nothing else can happen, other tasks wait behind one question, and the caps would let its answer be acted on. */
function standstill(shift: Shift): Alert[] {
  const [asking, ...others] = askingTasks(shift)
  if (!asking || others.length > 0 || pendingWork(shift).length > 0 || refuseCaps(shift, true)) return []
  const waitsForIt = [...planOf(shift).values()].some(
    ({ code, reason }) => code === 'blocked-for-now' && reason.split(/^blocked by |, /).includes(asking.id),
  )
  return waitsForIt ? [questionAlert(shift, asking)] : []
}

/** A person was woken for an answer, which would be pointless if the shift closed before they gave it. */
export function awaitedAnswers(shift: Shift): string[] {
  const isSent = (task: TaskRecord): boolean => shift.pushes.get(questionAlert(shift, task).cause)?.state === 'sent'
  return askingTasks(shift)
    .filter(isSent)
    .map(({ id }) => id)
}

/** What the watcher can see for itself that should not wait for the review. */
function ownAlerts(shift: Shift): Alert[] {
  const pauses = [...shift.hosts.values()].flatMap((host) => [...host.pauses.values()])
  const leases = [...shift.leases.values()]
  return [
    ...pauses
      .filter((pause) => pause.kind === 'login')
      .map(({ host, agent, lease, kind, reason }) => {
        const cause = shift.leases.get(lease)?.exit?.trouble?.cause ?? kind
        const where = shift.hosts.size > 1 ? ` on ${host}` : ''
        return alert('security', `${cause}-${host}-${agent}`, `No session can start${where}: ${reason}.`)
      }),
    ...leases
      .filter((lease) => lease.end?.outcome === 'runaway')
      .map(({ task }) => alert('runaway', 'tokens', `${task} ran far past the shift's budget, and was ended.`, task)),
    ...[...shift.packets.values()]
      .filter((packet) => (packet.usedCpuHours ?? 0) > packet.request.cpuHours * clusterOverrun)
      .map(({ task, job }) =>
        alert('runaway', 'cluster', `Cluster job ${job} used more CPU-hours than it was granted.`, task),
      ),
    ...shift.merges
      .filter((merge) => merge.by === 'worker')
      .map(({ task, repo }) =>
        alert('security', 'own-merge', `The worker on ${task} merged its own work into ${repo}.`, task),
      ),
    ...shift.overwrites.map(({ files }) =>
      alert('data-loss', 'mind', `A worker's commit changed ${files[0]} in the Mind.`),
    ),
    ...(shift.reconfigured ?? [])
      .filter(({ breaksCheckout }) => breaksCheckout)
      .map(({ path, key, undo }) =>
        alert('data-loss', `checkout-${path}`, `A change of ${key} broke ${path}. Run: ${undo}`),
      ),
    ...standstill(shift),
  ]
}

/** The alerts that have been neither sent nor withheld. The watcher's own come first, so a flood cannot hide them. */
export function dueAlerts(shift: Shift): Alert[] {
  const own = new Map(ownAlerts(shift).map((alert) => [alert.cause, alert]))
  const raised = [...shift.pushes.values()].filter((push) => push.state === 'raised')
  return [
    ...[...own.values()].filter(({ cause }) => !shift.pushes.has(cause)),
    ...raised.map(({ cause, class: kind, text, task }) => ({ cause, class: kind, text, task })),
  ]
}

function refusePush(shift: Shift, now: number): Refusal | undefined {
  const tried = [...shift.pushes.values()].filter(({ state }) => state !== 'raised' && state !== 'withheld')
  if (isExpired(shift.brief, now) || shift.closed) return refusal('review-due', 'the review is due anyway')
  if (shift.stop) return refusal('stopped', 'the shift is stopped')
  // safeguard: cap: pushes
  if (tried.length >= limits.pushesPerShift)
    return refusal('flood', `a shift sends at most ${limits.pushesPerShift} alerts`)
  return refuseRevoked(shift.revoked, 'push')
}

/** Reserves the next alert, or withholds all that are due. */
export function decidePush(shift: Shift, holder: ProcessId, now: number): NewEvent[] {
  const due = dueAlerts(shift)
  const [next] = due
  if (!next) return []
  const refused = refusePush(shift, now)
  if (refused) return due.map((alert) => ({ type: 'push.withheld', data: { ...alert, ...refused } }))
  return [{ type: 'push.reserved', data: { ...next, holder } }]
}
