import type { Returned } from '../../events/review.js'
import { ranNothing } from '../../projections/digest/agenda.js'
import { leasedItem } from '../../projections/digest/task-item.js'
import { parentIdsOf } from '../../projections/merge/stack.js'
import { actualMinutes } from '../../projections/shift/counters.js'
import { type Standing, standingsOf } from '../../projections/shift/standing.js'
import type { Shift } from '../../projections/shift/state.js'
import { commandLine } from '../../text/shell.js'
import { type Offer, offersFor } from './offers.js'

/** One thing that a person has yet to decide. */
export interface QueueItem {
  kind: 'task' | 'draft' | 'alert' | 'minutes'
  slot: string
  /** A task's id, a draft's name, an alert's cause, or the slot. */
  id: string
  /** Plain text, as is `what`, and some of it a worker's: escape it where it is shown. */
  title: string
  what: string
  command: string | null
  standing: Standing | null
  offers: Offer[]
  returned: Returned | null
}

/** What waits for the person comes before what only tells them something. */
const order: (Standing | QueueItem['kind'])[] = [
  'ready to merge',
  'held',
  'changed nothing',
  'asks you',
  'failing',
  'abandoned',
  'unfinished',
  'reverted',
  'draft',
  'merged',
  'done',
  'alert',
  'minutes',
]

function rankOf({ kind, standing }: QueueItem): number {
  return order.indexOf(standing ?? kind)
}

export function needsDecision(item: QueueItem): boolean {
  return rankOf(item) <= order.indexOf('draft')
}

function taskItems(shift: Shift): QueueItem[] {
  return standingsOf(shift).flatMap((status) => {
    const { id, standing, reason } = status
    const task = shift.tasks.get(id)
    const offers = task ? offersFor(shift, task) : []
    if (!task || offers.length === 0 || !order.includes(standing)) return []
    const { what = reason, command = null } = leasedItem(shift, task, status) ?? {}
    const [{ title }, returned] = [task.document, task.returned ?? null]
    return { kind: 'task', slot: shift.slot, id, title, what, command, standing, offers, returned }
  })
}

function otherItems(shift: Shift): QueueItem[] {
  const { slot } = shift
  const item = (kind: QueueItem['kind'], id: string, title: string, what: string, command: string): QueueItem => {
    return { kind, slot, id, title, what, command, standing: null, offers: [], returned: null }
  }
  const drafts = [...shift.drafts.values()].filter(({ approved }) => approved === null)
  const alerts = [...shift.pushes.values()].filter(({ state, judged }) => state === 'sent' && !judged)
  const minutes = ranNothing(shift) ? 'Nothing ran' : 'How long did this review take?'
  return [
    ...drafts.map(({ name, task, line }) =>
      item('draft', name, line.title, `proposed by ${task}`, commandLine('drafts', 'approve', name, '--shift', slot)),
    ),
    ...alerts.map(({ cause, text }) =>
      item('alert', cause, text, 'was it worth being woken for?', commandLine('alerts', '--shift', slot)),
    ),
    ...(shift.closed && actualMinutes(shift) === null
      ? [item('minutes', slot, minutes, 'the next brief waits for it', commandLine('review', slot))]
      : []),
  ]
}

/** Work is judged after the work that it builds on, however much more it needs the person. */
function parentsFirst(items: QueueItem[], shifts: Shift[]): QueueItem[] {
  const undecided = new Map(items.filter((it) => it.kind === 'task' && needsDecision(it)).map((it) => [it.id, it]))
  const met = new Set<QueueItem>()
  function withParents(item: QueueItem): QueueItem[] {
    if (met.has(item)) return []
    met.add(item)
    const task = item.kind === 'task' ? shifts.find(({ slot }) => slot === item.slot)?.tasks.get(item.id) : undefined
    const under = task ? [...parentIdsOf(task), ...task.document.blockedBy] : []
    const parents = under.flatMap((id) => undecided.get(id) ?? [])
    return [...parents.flatMap(withParents), item]
  }
  return items.flatMap(withParents)
}

/**
 * All that a person has yet to decide in these shifts, which come oldest first. A task is listed by the last shift
 * that had it. Once an earlier shift's review is over, only what still needs a decision is kept from it. `named` keeps
 * to one shift, and has all of that.
 */
export function queueOf(shifts: Shift[], named?: string): QueueItem[] {
  const lastSlot = new Map(shifts.flatMap(({ slot, tasks }) => [...tasks.keys()].map((id) => [id, slot] as const)))
  const items = shifts.flatMap((shift) => {
    if (named !== undefined && shift.slot !== named) return []
    const isOver = named === undefined && shift !== shifts.at(-1) && actualMinutes(shift) !== null
    const own = [...taskItems(shift).filter(({ id }) => lastSlot.get(id) === shift.slot), ...otherItems(shift)]
    return isOver ? own.filter(needsDecision) : own
  })
  return parentsFirst(
    items.sort((a, b) => rankOf(a) - rankOf(b)),
    shifts,
  )
}
