import type { Refusal } from '../../events/refusals.js'
import { refusal, traitsOf } from '../../events/refusals.js'
import { witnessCommandOf } from '../../events/task.js'
import { limits, minute } from '../../limits.js'
import { currentCheck, currentWitness } from '../../projections/checks.js'
import type { Change, Setback, SetbackStep, Shift, TaskRecord } from '../../projections/shift/state.js'
import { isComplete, unmergedOf } from '../../projections/standing.js'
import { clip } from '../../projections/text.js'
import { refuseAction } from '../grant.js'
import type { Request } from '../leases/guards.js'
import { isHopeless, isRetryDue } from '../retry.js'
import { graceOn, isPollDue, since } from '../time.js'
import {
  isFresh,
  refuseBroken,
  refuseCandidate,
  refuseMerge,
  refuseRejected,
  refuseUnwritable,
  shadowObstacle,
} from './guards.js'
import { refuseOutOfTurn } from './line.js'

/** The next step in the close-out of a finished task. `wait` passes by itself; `hold` needs a person. */
export type Move =
  | { kind: 'seal' }
  | { kind: 'heart' }
  | { kind: 'publish' | 'look' | 'update' | 'merge'; change: Change }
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
}

/** Only these are tried on once a person has been asked: the others cost a session, or were refused outright. */
const patientSteps: SetbackStep[] = ['seal', 'publish', 'look', 'update']

function stepFailed(step: SetbackStep, { reason }: Setback): Refusal {
  return refusal('step-failed', clip(`its ${step} step failed: ${reason}`, 600))
}

/** The move, unless its step has just failed. */
function attempt({ shift, task, now }: Position, step: SetbackStep, move: Move): Move {
  const setback = task.setbacks.get(step)
  if (!setback) return move
  const gaveUp = isHopeless(setback)
  if (isRetryDue(setback, now) && (!gaveUp || patientSteps.includes(step))) return move
  return { kind: gaveUp || shift.closing ? 'hold' : 'wait', refusal: stepFailed(step, setback) }
}

/** A change that waits for a person is asked about less often than one that may merge at any moment. */
function isLookDue({ shift, task, now }: Position, change: Change): boolean {
  if (change.stale || !change.seen || !change.publishedAt) return true
  if (change.seen.seq < (shift.merges.findLast(({ repo }) => repo === change.repo)?.seq ?? 0)) return true
  if (shift.closing) return false
  const needsPerson = task.hold?.waiting === false && !shift.merging.has(change.repo)
  return isPollDue(change.publishedAt, change.seen.at, needsPerson ? 10 * minute : minute, now)
}

function repair({ task }: Position, change: Change, broken: Refusal): Move {
  // safeguard: cap: repairs
  if (task.repairs >= limits.repairsPerTask) {
    return { kind: 'hold', refusal: refusal('repair-limit', `after ${task.repairs} repairs, ${broken.reason}`) }
  }
  const detail =
    broken.code === 'conflict'
      ? `Merge the newest ${change.base} into your branch, and resolve the conflicts.`
      : (currentCheck(task, change)?.output ?? change.seen?.detail)
  const remark = `Your work on ${change.repo} cannot merge: ${broken.reason}\n${detail}`
  const request: Request = { task: task.id, role: 'work', cause: 'repair', heads: [], remark, session: true }
  return { kind: 'lease', request, refusal: broken }
}

/** The repo's check first, since a red one would void the witness. An agent witnesses only what could merge. */
function gatherEvidence(position: Position, isCandidate: boolean, why: Refusal): Move | undefined {
  const { task } = position
  const lease = (role: 'check' | 'witness', heads: Request['heads'], session: boolean): Move => {
    const request: Request = { task: task.id, role, cause: 'close-out', heads, remark: null, session }
    return attempt(position, role, { kind: 'lease', request, refusal: why })
  }
  const unchecked = unmergedOf(task).find((change) => change.checkedBy === 'command' && !currentCheck(task, change))
  if (unchecked) return lease('check', [{ repo: unchecked.repo, head: unchecked.head }], false)
  const isCommand = witnessCommandOf(task.document) !== undefined
  if (currentWitness(task) || !(isCommand || isCandidate)) return undefined
  return lease('witness', task.result?.heads ?? [], !isCommand)
}

function takeTurn(position: Position, change: Change): Move | undefined {
  const outOfTurn = refuseOutOfTurn(position.shift, position.task, change, position.now)
  if (outOfTurn) return { kind: 'wait', refusal: outOfTurn }
  if (!change.seen?.behind) return undefined
  // safeguard: cap: updates of a change
  if (change.updates < limits.updatesPerChange) return attempt(position, 'update', { kind: 'update', change })
  return { kind: 'hold', refusal: refusal('update-limit', `${change.base} moved ${change.updates} times under it`) }
}

function passesByItself({ shift, task, host, now }: Position, change: Change, { code }: Refusal): boolean {
  if (code === 'forge-needs-human') return false
  if (unmergedOf(task).some((it) => it.checkedBy === 'forge' && it.seen?.checks === 'pending')) return true
  if (code === 'no-checks')
    return change.checkedBy === 'forge' && since(change.publishedAt ?? '', now) < graceOn(shift, host)
  if (code === 'shadow-row') return shift.commitFailure ? !isHopeless(shift.commitFailure) : !shadowObstacle(shift)
  return traitsOf(code).transient === true
}

/** That the grant is over would hide what had held a change until then. */
function heldBeforeExpiry({ shift, task }: Position): Refusal | undefined {
  const { hold } = task
  if (hold?.code === 'shadow-row') return refusal(hold.code, hold.reason)
  const setback = task.setbacks.get('merge')
  return refuseUnwritable(shift) ?? (setback && stepFailed('merge', setback))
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
    (isCandidate && !halted ? takeTurn(position, change) : undefined) ?? gatherEvidence(position, isCandidate, refused)
  if (next) return next
  if (refused.code === 'heart' && !halted && !isFresh(shift, host, shift.heart))
    return attempt(position, 'merge', { kind: 'heart' })
  if (refused.code === 'unconfirmed')
    return attempt(position, 'merge', attempt(position, 'look', { kind: 'look', change }))
  return { kind: passesByItself(position, change, refused) ? 'wait' : 'hold', refusal: refused }
}

function moveFor(position: Position): Move | undefined {
  const { shift, task } = position
  if (!task.result) return attempt(position, 'seal', { kind: 'seal' })
  const unmerged = unmergedOf(task)
  const unpublished = unmerged.find((change) => !change.publishedAt)
  if (unpublished) return attempt(position, 'publish', { kind: 'publish', change: unpublished })
  const unseen = unmerged.find((change) => isLookDue(position, change))
  if (unseen) return attempt(position, 'look', { kind: 'look', change: unseen })
  const intent = [...shift.merging.values()].find((it) => it.task === task.id)
  if (intent?.withdrawal) {
    const reason = clip(`it may still merge, as it could not be withdrawn: ${intent.withdrawal.reason}`, 600)
    return { kind: 'wait', refusal: refusal('not-withdrawn', reason) }
  }
  if (intent) return { kind: 'wait', refusal: refusal('in-line', 'its merge is under way') }
  const rejected = refuseRejected(task)
  if (rejected) return { kind: 'hold', refusal: rejected }
  for (const change of unmerged) {
    const broken = refuseBroken(task, change)
    if (broken) return repair(position, change, broken)
  }
  if (unmerged[0]) return advance(position, unmerged[0])
  if (task.result.changes.length > 0) return undefined
  return gatherEvidence(position, false, refusal('not-witnessed', 'it changed nothing, and its witness has not run'))
}

/** The next move of each finished task whose worktrees are on this host. */
export function movesOf(shift: Shift, host: string, now: number): { task: TaskRecord; move: Move }[] {
  return [...shift.tasks.values()].flatMap((task) => {
    if (task.phase !== 'finished' || task.lease || task.host !== host || isComplete(task)) return []
    const move = moveFor({ shift, task, host, now })
    return move ? { task, move } : []
  })
}
