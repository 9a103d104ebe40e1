// A person has a task's evidence gathered again. The request justifies the leases, so the grant need not be in force.
import { type Refusal, refusal } from '../../events/refusals.js'
import { witnessCommandOf } from '../../events/task.js'
import type { ProcessId } from '../../events/values.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { checksOf, currentWitness } from '../../projections/evidence/lookups.js'
import { taskCommand } from '../../projections/review/commands.js'
import { isClosing, isMerged, runnerOf } from '../../projections/shift/lookups.js'
import type { Change, RetriedStep, Shift, TaskRecord } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/shift/task-status.js'
import { lacksReview, refuseUntrusted } from '../evidence/guards.js'
import { evidenceRequest, hunksRequest, rerunRequest } from '../evidence/requests.js'
import { isLeased, type Request } from '../lease/guards.js'
import { faultOf } from '../merge/repair.js'
import { isStopped } from '../shift/stop.js'
import { refusePersonsMerge } from './merge.js'
import { refuseWhileMerging } from './send-back.js'
import { type Ruling, refuseUnknownTask } from './verdicts.js'

/** Whatever a person could merge can be rechecked, and so can a task that changed nothing. */
export function decideRecheck(shift: Shift, id: string, holder: ProcessId): Ruling {
  const task = shift.tasks.get(id)
  if (!task) return refuseUnknownTask(shift, id)
  if (isMerged(task)) return refusal('merged', 'it is merged')
  const refused = refusePersonsMerge(shift, id, task.result?.heads ?? [])
  if (refused && refused.code !== 'no-change') return refused
  if (task.host !== holder.host) return refusal('other-host', `its work is on ${task.host}. Recheck it there`)
  return refuseWhileMerging(shift, task) ?? [{ type: 'recheck.requested', data: { task: id, holder } }]
}

/** The check and the witness both run, whatever the other finds. Controls would say nothing about a broken change. */
function lackingCommand(shift: Shift, task: TaskRecord): Request | undefined {
  const isBroken = currentWitness(task)?.passed === false || unmergedOf(task).some((it) => checksOf(task, it) === 'red')
  return [rerunRequest(shift, task), evidenceRequest(shift, task, false)].find(
    (request) => request && !request.session && !(request.gathers && isBroken),
  )
}

/** The next plain command of an open recheck. One that gave no verdict ends it, since the person can ask again. */
export function recheckRequest(shift: Shift, id: string): Request | undefined {
  const task = shift.tasks.get(id)
  if (!task?.rechecker || task.setbacks.size > 0) return undefined
  return lackingCommand(shift, task) ?? hunksRequest(shift, task)
}

/** What a recheck's next lease waits for. */
export function whyRecheckWaits(shift: Shift, id: string): string | undefined {
  const { maxWorkers } = shift.brief
  if (isClosing(shift)) return 'the shift is closing, and `shiftledger close` finishes that'
  if (isLeased(shift, id)) return 'a session or a test of it is running'
  return shift.live.size >= maxWorkers ? `max-workers is ${maxWorkers}, and all are busy` : undefined
}

export function grantRecheck(shift: Shift, id: string, host: string, lease: string): NewEvent[] {
  const request = recheckRequest(shift, id)
  if (!request || whyRecheckWaits(shift, id) || isStopped(shift)) return []
  const { session: _none, ...wanted } = request
  const data = { ...wanted, cause: 'person' as const, lease, host, tick: null, agent: null, reservedTokens: 0 }
  return [{ type: 'lease.granted', data }]
}

function refuseMissingVerdict(shift: Shift, task: TaskRecord): Refusal | undefined {
  const lacking = lackingCommand(shift, task)
  if (!lacking) return undefined
  const why = task.setbacks.get((lacking.gathers ?? lacking.role) as RetriedStep)?.reason
  return refusal('step-failed', `its ${runnerOf(lacking)} gave no verdict${why ? `: ${why}` : ''}`)
}

function refuseChange(shift: Shift, task: TaskRecord, change: Change): Refusal | undefined {
  if (change.seen?.behind) return refusal('behind', `${change.base} has moved again`)
  if (checksOf(task, change) === 'pending') return refusal('checks-pending', "the forge's checks have not finished")
  return refuseUntrusted(shift, task, change)
}

/** What the evidence has against a task, whoever would merge it. Tiers, caps and the grant are no evidence. */
export function refuseEvidence(shift: Shift, task: TaskRecord): Refusal | undefined {
  const changes = unmergedOf(task)
  const isVouchedFor = currentWitness(task)?.passed || changes.some((change) => checksOf(task, change) === 'green')
  return (
    faultOf(shift, task)?.refusal ??
    refuseMissingVerdict(shift, task) ??
    changes.map((change) => refuseChange(shift, task, change)).find(Boolean) ??
    (isVouchedFor ? undefined : refusal('unproven', 'no check and no witness has passed on it'))
  )
}

/** Why a person's merge stops after its recheck: only for a check or a witness that no longer passes. */
export function refuseRechecked(shift: Shift, task: TaskRecord): Refusal | undefined {
  const checks = unmergedOf(task).map((change) => checksOf(task, change))
  const isUnpassed = checks.includes('red') || checks.includes('pending') || currentWitness(task)?.passed === false
  const refused = isUnpassed ? refuseEvidence(shift, task) : refuseMissingVerdict(shift, task)
  const mend = `\`${taskCommand(shift, 'merge', task.id)} --anyway\` merges it as it is`
  return refused && refusal(refused.code, `its evidence was stale, and now ${refused.reason}. ${mend}`)
}

/** The evidence that is lacking, and that only an agent could give. */
export function leftToAgents(shift: Shift, task: TaskRecord): ('witness' | 'review')[] {
  const hasProseWitness = task.document.witness !== null && witnessCommandOf(task.document) === undefined
  return [
    ...(hasProseWitness && !currentWitness(task) ? (['witness'] as const) : []),
    ...(unmergedOf(task).length > 0 && lacksReview(shift, task) ? (['review'] as const) : []),
  ]
}
