import { type Refusal, refusal, traitsOf } from '../../events/refusals.js'
import { limits } from '../../limits.js'
import { inspectionOf } from '../../projections/evidence/lookups.js'
import type { Change, RetriedStep, RetryState, Shift, TaskRecord } from '../../projections/shift/state.js'
import { isComplete, unmergedOf } from '../../projections/shift/task-status.js'
import { clip } from '../../text/printable.js'
import { commentMove } from '../comments/answer.js'
import { blameBase } from '../evidence/base.js'
import { evidenceRequest, rerunRequest } from '../evidence/requests.js'
import type { Request } from '../lease/guards.js'
import { refuseAction } from '../shift/grant.js'
import { graceOn, isHopeless, isRetryDue, since } from '../shift/retry.js'
import { isFresh, refuseCandidate, refuseMerge, refuseRejected, refuseUnwritable, shadowObstacle } from './guards.js'
import { finishedAt, inLineBehind, lineOf, refuseOutOfTurn, type Waiting } from './line.js'
import { isAtRest, needsPoll } from './polls.js'
import { type Fault, faultOf, hookFault, repairRequest } from './repair.js'
import { followParents } from './stack.js'
import { awaitAhead, joinTrain, type Member, membersAhead, type TrainMove, trainOf, usesTrain } from './train.js'

/** The next step in the close-out of a finished task. `wait` passes by itself; `hold` needs a person. */
export type Move =
  | { kind: 'seal' }
  | { kind: 'heart' }
  | { kind: 'reply'; comment: string }
  | { kind: 'publish' | 'poll' | 'survey' | 'inspect' | 'update' | 'merge'; change: Change }
  | Extract<TrainMove, { kind: 'build' | 'discard' }>
  | { kind: 'lease'; request: Request; refusal: Refusal }
  | { kind: 'wait' | 'hold'; refusal: Refusal }

/** A move that the close-out makes itself. A lease is granted with the others. */
export type Act = Exclude<Move, { refusal: Refusal }>

export function isAct(move: Move): move is Act {
  return !('refusal' in move)
}

interface Position {
  shift: Shift
  task: TaskRecord
  host: string
  now: number
  queueOf(repo: string): { line: Waiting[]; train: Member[] }
}

/** Only these are tried on once a person has been asked: the others cost a session, or were refused outright. */
const patientSteps: RetriedStep[] = ['seal', 'publish', 'look', 'update']

function stepFailed(step: RetriedStep, { reason }: RetryState): Refusal {
  return refusal('step-failed', clip(`its ${step} step failed: ${reason}`, 600))
}

function repair(shift: Shift, task: TaskRecord, fault: Fault): Move {
  const request = repairRequest(shift, task, fault)
  return 'code' in request ? { kind: 'hold', refusal: request } : { kind: 'lease', request, refusal: fault.refusal }
}

/** The move, unless its step has just failed. */
function attempt({ shift, task, now }: Position, step: RetriedStep, move: Move): Move {
  const retryState = task.setbacks.get(step)
  if (!retryState) return move
  const fault = hookFault(shift, step, retryState)
  if (fault) return repair(shift, task, fault)
  const gaveUp = isHopeless(retryState)
  if (isRetryDue(retryState, now) && (!gaveUp || patientSteps.includes(step))) return move
  return { kind: gaveUp || shift.closing ? 'hold' : 'wait', refusal: stepFailed(step, retryState) }
}

function gather(position: Position, request: Request | undefined, why: Refusal): Move | undefined {
  const step = request?.gathers ?? request?.role
  return request && attempt(position, step as RetriedStep, { kind: 'lease', request, refusal: why })
}

function mend(position: Position, fault: Fault): Move {
  const { shift, task, host, now } = position
  const rerun =
    fault.refusal.code === 'conflict' ? undefined : gather(position, rerunRequest(shift, task), fault.refusal)
  if (rerun) return rerun
  const onBase = fault.refusal.code !== 'conflict' && blameBase(shift, task, !refuseAction(shift, host, now))
  if (onBase) return attempt(position, onBase.kind === 'update' ? 'update' : 'witness', onBase)
  return repair(shift, task, fault)
}

function moveWithNoChange(position: Position): Move {
  const unwitnessed = refusal('not-witnessed', 'it changed nothing, and its witness has not run')
  const unproven = refusal('unproven', 'it changed nothing, and has no witness to show that that is right')
  const request = evidenceRequest(position.shift, position.task, true)
  return gather(position, request, unwitnessed) ?? { kind: 'hold', refusal: unproven }
}

/** Takes in the base, or the change before it. */
function catchUp(position: Position, change: Change, move: Move): Move {
  // safeguard: cap: updates of a change
  if (change.updates < limits.updatesPerChange) return attempt(position, 'update', move)
  return { kind: 'hold', refusal: refusal('update-limit', `${change.base} moved ${change.updates} times under it`) }
}

function takeTurn(position: Position, change: Change): Move | undefined {
  const outOfTurn = refuseOutOfTurn(position.shift, position.task, change, position.queueOf(change.repo).line)
  if (outOfTurn) return { kind: 'wait', refusal: outOfTurn }
  return change.seen?.behind ? catchUp(position, change, { kind: 'update', change }) : undefined
}

function moveInTrain(position: Position, change: Change): Move | undefined {
  const { shift, task } = position
  const before = membersAhead(shift, task, change, position.queueOf(change.repo).train)
  const joining = joinTrain(shift, task, change, before)
  if (joining)
    return joining.kind === 'build' || joining.kind === 'update' ? catchUp(position, change, joining) : joining
  const ahead = before.at(-1)
  if (!ahead) return undefined
  const inLine = inLineBehind(ahead.task)
  // No session is spent on a witness of what may never land.
  return gather(position, evidenceRequest(shift, task, false), inLine) ?? { kind: 'wait', refusal: inLine }
}

function passesByItself({ shift, task, host, now }: Position, change: Change, { code }: Refusal): boolean {
  if (code === 'forge-needs-human') return false
  if (unmergedOf(task).some((it) => it.checkedBy === 'forge' && it.seen?.checks === 'pending')) return true
  if (code === 'no-checks')
    return change.checkedBy === 'forge' && since(change.publishedAt ?? '', now) < graceOn(shift, host)
  if (code === 'heart' && shift.heart?.failure) return !isHopeless(shift.heart.failure)
  if (code === 'shadow-row') return shift.commitFailure ? !isHopeless(shift.commitFailure) : !shadowObstacle(shift)
  return traitsOf(code).transient === true
}

/** That the grant is over would hide what had held a change until then. */
function heldBeforeExpiry({ shift, task }: Position): Refusal | undefined {
  const { hold } = task
  if (hold?.code === 'shadow-row') return refusal(hold.code, hold.reason)
  const retryState = task.setbacks.get('merge')
  return refuseUnwritable(shift) ?? (retryState && stepFailed('merge', retryState))
}

function advance(position: Position, change: Change): Move {
  const { shift, task, host, now } = position
  const refused = refuseMerge(shift, task, change, host, now)
  if (!refused) return attempt(position, 'merge', { kind: 'merge', change })
  const halted = refuseAction(shift, host, now)
  // An update would dismiss the very review that the forge waits for.
  const isCandidate = !refuseCandidate(shift, task, change) && !refused.code.startsWith('forge-')
  const earlier = refused.code === 'expired' && heldBeforeExpiry(position)
  if (earlier) return { kind: 'hold', refusal: earlier }
  const next =
    (isCandidate && !halted ? (usesTrain(shift, change) ? moveInTrain : takeTurn)(position, change) : undefined) ??
    gather(position, evidenceRequest(shift, task, isCandidate), refused)
  if (next) return next
  const isHeartDue = !isFresh(shift, host, shift.heart) && isRetryDue(shift.heart?.failure, now)
  if (refused.code === 'heart' && !halted && isHeartDue) return attempt(position, 'merge', { kind: 'heart' })
  if (refused.code === 'unconfirmed')
    return attempt(position, 'merge', attempt(position, 'look', { kind: 'poll', change }))
  return { kind: passesByItself(position, change, refused) ? 'wait' : 'hold', refusal: refused }
}

function moveFor(position: Position): Move | undefined {
  const { shift, task } = position
  if (!task.result) return attempt(position, 'seal', { kind: 'seal' })
  const unmerged = unmergedOf(task)
  const unpublished = unmerged.find((change) => !change.publishedAt)
  if (unpublished) return attempt(position, 'publish', { kind: 'publish', change: unpublished })
  const unseen = unmerged.find((change) => needsPoll(shift, task, change, position.now))
  if (unseen)
    return attempt(position, 'look', { kind: isAtRest(shift, task, unseen) ? 'survey' : 'poll', change: unseen })
  const intent = [...shift.merging.values()].find((it) => it.task === task.id)
  if (intent?.withdrawal) {
    const reason = clip(`it may still merge, as it could not be withdrawn: ${intent.withdrawal.reason}`, 600)
    return { kind: 'wait', refusal: refusal('not-withdrawn', reason) }
  }
  if (intent) return { kind: 'wait', refusal: refusal('in-line', 'its merge is under way') }
  const answer = commentMove(shift, task, position.now)
  if (answer) return answer.kind === 'reply' ? attempt(position, 'reply', answer) : answer
  const early = unmerged[0]?.candidate && awaitAhead(shift, task, unmerged[0], position.queueOf(unmerged[0].repo).train)
  if (early) return early
  const uninspected = shift.policy >= 2 && unmerged.find((change) => !inspectionOf(change))
  const rejected = refuseRejected(task)
  if (rejected) return { kind: 'hold', refusal: rejected }
  if (task.result.changes.length > 0 && unmerged.length === 0) return undefined
  const stacked = task.parents && followParents(shift, task, !refuseAction(shift, position.host, position.now))
  if (stacked) return stacked.kind === 'update' ? attempt(position, 'update', stacked) : stacked
  if (uninspected) return attempt(position, 'seal', { kind: 'inspect', change: uninspected })
  const fault = faultOf(shift, task)
  if (fault) return mend(position, fault)
  return unmerged[0] ? advance(position, unmerged[0]) : moveWithNoChange(position)
}

/** The next move of each finished task whose worktrees are on this host, in the order that they finished. */
export function movesOf(shift: Shift, host: string, now: number): { task: TaskRecord; move: Move }[] {
  const queues = new Map<string, ReturnType<Position['queueOf']>>()
  const queueOf: Position['queueOf'] = (repo) => {
    const line = queues.get(repo)?.line ?? lineOf(shift, repo, now)
    const queue = queues.get(repo) ?? { line, train: trainOf(shift, line) }
    queues.set(repo, queue)
    return queue
  }
  const finished = [...shift.tasks.values()].filter(
    (task) => task.phase === 'finished' && !task.lease && !task.rechecker && task.host === host && !isComplete(task),
  )
  return finished
    .sort((a, b) => finishedAt(shift, a) - finishedAt(shift, b))
    .flatMap((task) => {
      const move = moveFor({ shift, task, host, now, queueOf })
      return move ? { task, move } : []
    })
}
