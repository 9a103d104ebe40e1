import { isDeepStrictEqual } from 'node:util'
import type { NewEvent } from '../../events/vocabulary.js'
import { refusalOn, runnerOf } from '../../projections/shift/lookups.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { isTransient } from '../shift/pending-work.js'
import { type Move, movesOf } from './moves.js'

function holdFor(shift: Shift, host: string, task: TaskRecord, move: Move): TaskRecord['hold'] {
  if (move.kind === 'wait' || move.kind === 'hold')
    return { ...move.refusal, waiting: move.kind === 'wait' && !shift.closing }
  if (move.kind !== 'lease') return null
  const denied = refusalOn(shift, host, task.id)
  const waiting = !shift.closing && isTransient(shift, host, task.id)
  const step = move.request.role === 'work' ? 'repair' : runnerOf(move.request)
  const reason = waiting
    ? move.refusal.reason
    : `${move.refusal.reason}; no ${step} could run: ${denied?.reason ?? 'the shift ended'}`
  return { code: move.refusal.code, reason, waiting }
}

/** Records why each finished task has not merged, where that is news. */
export function recordHolds(shift: Shift, host: string, now: number, moves = movesOf(shift, host, now)): NewEvent[] {
  return moves.flatMap(({ task, move }): NewEvent[] => {
    const hold = holdFor(shift, host, task, move)
    return !hold || isDeepStrictEqual(hold, task.hold)
      ? []
      : [{ type: 'merge.refused', data: { task: task.id, ...hold } }]
  })
}
