import { taskIdOf } from '../../events/task.js'
import { agendaOf } from '../../projections/digest/agenda.js'
import { actualMinutes } from '../../projections/shift/counters.js'
import type { Shift } from '../../projections/shift/state.js'
import { isComplete } from '../../projections/shift/task-status.js'

export interface Pending {
  task: string
  /** Some of it is a worker's word. */
  what: string
  command: string
}

/** The little of a shift that still matters once it is over. It is cached, so that a briefing opens no old ledger. */
export interface ShiftSummary {
  slot: string
  needsReview: boolean
  /** The tasks that it took up, on which its word beats an earlier shift's. */
  tasks: string[]
  complete: string[]
  merges: Pending[]
  questions: Pending[]
  /** `id` is the draft's in the Mind, once it is filed. */
  drafts: { name: string; id: string | null; title: string; approved: boolean | null }[]
  sessions: { id: string; endedAt: string }[]
}

export function shiftSummaryOf(shift: Shift): ShiftSummary {
  const agenda = agendaOf(shift)
  const pending = (next: string): Pending[] =>
    agenda.flatMap(({ next: its, task, what, command }) =>
      its === next && task && command ? { task, what, command } : [],
    )
  return {
    slot: shift.slot,
    needsReview: shift.closed !== null && actualMinutes(shift) === null,
    tasks: [...shift.tasks.keys()],
    complete: [...shift.tasks.values()].filter(isComplete).map(({ id }) => id),
    merges: pending('merge'),
    questions: pending('answer'),
    drafts: [...shift.drafts.values()].map(({ name, path, line, approved }) => ({
      name,
      id: path && taskIdOf(path),
      title: line.title,
      approved,
    })),
    sessions: [...shift.leases.values()].flatMap(({ lease, agent, end }) =>
      end && agent ? { id: lease, endedAt: end.at } : [],
    ),
  }
}
