// A change that is red only where its base is red is not its worker's to repair.
import { baseTask, baseTip } from '../../events/evidence.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import { witnessCommandOf } from '../../events/task.js'
import { limits } from '../../limits.js'
import { baseChecksOf, checkedAgainst, checksOfBase, failureOfBase } from '../../projections/evidence/base.js'
import {
  checksOf,
  currentCheck,
  currentWitness,
  inspectionOf,
  judgedHeads,
  lacksBase,
} from '../../projections/evidence/lookups.js'
import type { Change, Evidence, Shift, TaskRecord } from '../../projections/shift/state.js'
import { unmergedOf } from '../../projections/shift/task-status.js'
import { isLeased, type Request, refuseCaps } from '../lease/guards.js'
import { refuseAction } from '../shift/grant.js'
import { commandRequest } from './requests.js'

type BaseMove =
  | { kind: 'update'; change: Change }
  | { kind: 'lease'; request: Request; refusal: Refusal }
  | { kind: 'wait' | 'hold'; refusal: Refusal }

/** Whether a run fails no test that the base passes. Undefined unless the failing tests have names on both. */
function failsOnlyAsBase(shift: Shift, task: TaskRecord, change: Change, run?: Evidence): boolean | undefined {
  const known = failureOfBase(shift, task, change)?.failing
  return known && shift.leases.get(run?.lease ?? '')?.exit?.failing?.every((name) => known.includes(name))
}

function isRedAsBase(shift: Shift, task: TaskRecord, change: Change): boolean {
  if (change.checkedBy === 'forge') return change.seen?.onBase === 'red'
  return (
    !!failureOfBase(shift, task, change) && (failsOnlyAsBase(shift, task, change, currentCheck(task, change)) ?? true)
  )
}

/** A base whose check keeps giving no verdict is not blamed. */
function askBase(shift: Shift, task: TaskRecord, change: Change): BaseMove | undefined {
  const pending = refusal('checks-pending', `it is red, and ${change.base} is checked before any repair`)
  if (change.seen?.onBase === 'pending') return { kind: 'wait', refusal: pending }
  const head = checkedAgainst(shift, task, change)
  const outcomes = checksOfBase(shift, task, change).flatMap(({ end }) => end?.outcome ?? [])
  const tries = outcomes.filter((outcome) => outcome !== 'interrupted').length
  if (!head || outcomes.includes('released') || tries >= limits.baseCheckTries) return undefined
  if (isLeased(shift, baseTask)) return { kind: 'wait', refusal: pending }
  return { kind: 'lease', request: commandRequest(task.id, 'base', [{ repo: change.repo, head }]), refusal: pending }
}

/** What comes before the repair of a red change, or in its place. Undefined when the fault is the change's own. */
export function blameBase(shift: Shift, task: TaskRecord, mayAct: boolean): BaseMove | undefined {
  const change = unmergedOf(task).find((it) => checksOf(task, it) === 'red')
  if (shift.policy < 2 || !change) return undefined
  const held = refusal('base-red', `${change.base} is red too, so no repair was spent on it`)
  const isBlamed = isRedAsBase(shift, task, change)
  // A forge tells only of the base's tip, which may be the very commit that mends it.
  if (lacksBase(change) && (isBlamed || task.hold?.code === 'base-red'))
    return mayAct && change.updates < limits.updatesPerChange
      ? { kind: 'update', change }
      : { kind: mayAct ? 'hold' : 'wait', refusal: held }
  // Where the base cannot be asked, no repair can run either, and the failure itself is the reason to give.
  if (!isBlamed) return mayAct ? askBase(shift, task, change) : undefined
  if (witnessCommandOf(task.document) === undefined || inspectionOf(change)?.witnessIsCheck)
    return { kind: 'hold', refusal: held }
  const witness = currentWitness(task)
  const heads = task.result ? judgedHeads(task.result, 'witness') : []
  if (!witness) return { kind: 'lease', request: commandRequest(task.id, 'witness', heads), refusal: held }
  return witness.passed || failsOnlyAsBase(shift, task, change, witness) ? { kind: 'hold', refusal: held } : undefined
}

/** Until a task has finished, a free worker checks the base of each planned repo once. `repos` have a `check`. */
export function openingRequest(shift: Shift, host: string, repos: string[], now: number): Request | undefined {
  const isOpening = [...shift.tasks.values()].every(({ phase }) => phase !== 'finished')
  const isFree = !refuseAction(shift, host, now) && !refuseCaps(shift, false) && !isLeased(shift, baseTask)
  const repo = repos.find((name) => baseChecksOf(shift, name).length === 0)
  if (shift.policy < 2 || !isOpening || !isFree || repo === undefined) return undefined
  return commandRequest(baseTask, 'base', [{ repo, head: baseTip }])
}
