import { actualMinutes, countersOf } from '../shift/counters.js'
import { mergedTaskCosts, sumOfKnown } from '../shift/spending.js'
import type { Shift } from '../shift/state.js'

export interface Figures {
  sessions: number
  workersCrashed: number
  /** One for each repo that a task changed. */
  merges: number
  unattendedMerges: number
  reverts: number
  /** The reverts of unattended merges. */
  unattendedReverts: number
  /** Tasks with a merge that was not reverted. */
  mergedTasks: number
  pushes: number
  reviewMinutesPlanned: number
  /** Null when no review was recorded. */
  reviewMinutesActual: number | null
  /** Actual over planned minutes, in the shifts whose review was recorded. */
  reviewRatio: number | null
  /** Null when nothing was measured. */
  tokens: number | null
  costUsd: number | null
  /** All tokens, unmerged work's too, over the merged tasks, in the shifts whose tokens were measured. */
  tokensPerMergedTask: number | null
  /** The same in dollars. */
  costUsdPerMergedTask: number | null
}

export interface Stats {
  /** In the order of their slots. */
  shifts: (Figures & { slot: string; merged: ReturnType<typeof mergedTaskCosts> })[]
  total: Figures
}

type Counts = Omit<Figures, 'reviewRatio' | 'tokensPerMergedTask' | 'costUsdPerMergedTask'>

function countsOf(shift: Shift): Counts {
  const counters = countersOf(shift)
  return {
    ...counters,
    unattendedMerges: counters.glanceAutoMerges,
    unattendedReverts: shift.merges.filter((merge) => merge.reverted && merge.by !== 'person').length,
    mergedTasks: mergedTaskCosts(shift).length,
    reviewMinutesActual: actualMinutes(shift),
  }
}

function sum(rows: Counts[], key: keyof Counts): number {
  return sumIfKnown(rows, key) ?? 0
}

function sumIfKnown(rows: Counts[], key: keyof Counts): number | null {
  return sumOfKnown(rows.map((row) => row[key]))
}

/** A shift that did not measure `over` is left out of both sides, or it would flatter the ratio. */
function ratio(rows: Counts[], over: keyof Counts, under: keyof Counts): number | null {
  const measured = rows.filter((row) => row[over] !== null)
  return sum(measured, under) > 0 ? sum(measured, over) / sum(measured, under) : null
}

function figuresOf(rows: Counts[]): Figures {
  const tokensEach = ratio(rows, 'tokens', 'mergedTasks')
  return {
    sessions: sum(rows, 'sessions'),
    workersCrashed: sum(rows, 'workersCrashed'),
    merges: sum(rows, 'merges'),
    unattendedMerges: sum(rows, 'unattendedMerges'),
    reverts: sum(rows, 'reverts'),
    unattendedReverts: sum(rows, 'unattendedReverts'),
    mergedTasks: sum(rows, 'mergedTasks'),
    pushes: sum(rows, 'pushes'),
    reviewMinutesPlanned: sum(rows, 'reviewMinutesPlanned'),
    reviewMinutesActual: sumIfKnown(rows, 'reviewMinutesActual'),
    reviewRatio: ratio(rows, 'reviewMinutesActual', 'reviewMinutesPlanned'),
    tokens: sumIfKnown(rows, 'tokens'),
    costUsd: sumIfKnown(rows, 'costUsd'),
    tokensPerMergedTask: tokensEach === null ? null : Math.round(tokensEach),
    costUsdPerMergedTask: ratio(rows, 'costUsd', 'mergedTasks'),
  }
}

/** The record of autonomy, shift by shift and in total. */
export function statsOf(shifts: Shift[]): Stats {
  const rows = shifts
    .toSorted((a, b) => (a.slot < b.slot ? -1 : 1))
    .map((it) => ({ slot: it.slot, merged: mergedTaskCosts(it), ...countsOf(it) }))
  return {
    shifts: rows.map((row) => ({ slot: row.slot, ...figuresOf([row]), merged: row.merged })),
    total: figuresOf(rows),
  }
}
