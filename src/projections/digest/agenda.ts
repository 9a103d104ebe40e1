import { type Rule, ruleNames } from '../../events/values.js'
import { clip } from '../../text/printable.js'
import { commandLine } from '../../text/shell.js'
import { clauses, shortTime } from '../../text/wording.js'
import { commentNotes } from '../comments/view.js'
import { leftOutOf } from '../merge/left-out.js'
import { actualMinutes } from '../shift/counters.js'
import type { Shift } from '../shift/state.js'
import { planOf, taskStatusesOf } from '../shift/task-status.js'
import { redBaseItems } from './red-bases.js'
import { type AgendaItem, leasedItem, type Next, plannedItem } from './task-item.js'

export type { AgendaItem, Next }

const order: Next[] = ['merge', 'read', 'answer', 'fix', 'blocked', 'done']

/** More drafts than this share a row, so that the tasks stay on one screen. */
const draftRows = 2

const revoked: Record<Rule, string> = {
  dispatch: 'Each task needs your own launch',
  merge: 'Nothing merges unattended',
  shift: 'No new shift opens',
  push: 'No alert is sent',
}

function onShift(next: Next, what: string, command: string): AgendaItem {
  return { next, task: null, what, command }
}

function taskItems(shift: Shift): AgendaItem[] {
  const plan = planOf(shift)
  return taskStatusesOf(shift).flatMap((taskStatus) => {
    const task = shift.tasks.get(taskStatus.id)
    const entry = plan.get(taskStatus.id)
    if (!task) return (entry && plannedItem(shift, entry, taskStatus)) ?? []
    const item = leasedItem(shift, task, taskStatus)
    return item ? { ...item, what: clauses(item.what, ...leftOutOf(task, 3), ...commentNotes(task)) } : []
  })
}

/** A task whose Mind edit could not apply is not done, whatever became of its work. */
function withMindProblems(shift: Shift, items: AgendaItem[]): AgendaItem[] {
  // An undecided draft has a row of its own, and no commit would file it.
  const problems = shift.committed?.problems.filter(({ task }) => shift.drafts.get(task)?.approved !== null) ?? []
  const isUndone = (item: AgendaItem) => item.next === 'done' && problems.some(({ task }) => task === item.task)
  const fixes = problems.map(({ task, reason }): AgendaItem => {
    const done = items.find((item) => item.task === task && item.next === 'done')
    const what = clauses(done?.what, `its file in the Mind was not updated: ${reason}`)
    return { next: 'fix', task, what, command: commandLine('commit', shift.slot) }
  })
  return [...items.filter((item) => !isUndone(item)), ...fixes]
}

function draftItems(shift: Shift): AgendaItem[] {
  const waiting = [...shift.drafts.values()].filter((draft) => draft.approved === null)
  if (waiting.length > draftRows) {
    const titles = clip(waiting.map(({ line }) => line.title).join('; '), 200)
    return [
      onShift('answer', `${waiting.length} proposed drafts: ${titles}`, commandLine('drafts', '--shift', shift.slot)),
    ]
  }
  return waiting.map(({ name, line }) => {
    const unfiled = shift.committed?.problems.find(({ task }) => task === name)?.reason
    const what = clauses(`Proposed draft: ${line.title}`, unfiled)
    return onShift('answer', what, commandLine('drafts', 'approve', name, '--shift', shift.slot))
  })
}

/** A shadow shift starts nothing either, but its plan is there to be read. */
export function ranNothing({ tasks, brief }: Shift): boolean {
  return tasks.size === 0 && !brief.shadow
}

function reviewItems(shift: Shift): AgendaItem[] {
  if (!shift.closed || actualMinutes(shift) !== null) return []
  if (ranNothing(shift))
    return [
      onShift(
        'answer',
        'Nothing ran. The next brief waits until you have seen that',
        commandLine('review', shift.slot),
      ),
    ]
  const command = `${commandLine('review', shift.slot)} --minutes N`
  return [onShift('answer', 'How long did this review take? The next brief waits for it', command)]
}

function hostItems(shift: Shift): AgendaItem[] {
  if (shift.closed) return []
  return [...shift.hosts].flatMap(([name, { suspended, pauses }]) => [
    ...(suspended === null ? [] : [`The brief is suspended on ${name}: ${suspended}`]).map((what) =>
      onShift('fix', what, commandLine('brief', 'check', shift.briefPath)),
    ),
    ...[...pauses.values()]
      .filter((pause) => pause.until === null)
      .map(({ reason }) => onShift('fix', `Paused on ${name}: ${reason}`, commandLine('resume', shift.slot))),
  ])
}

function deliveryItems({ commitFailure, post, slot }: Shift): AgendaItem[] {
  const kept = commitFailure?.commit && `commit ${commitFailure.commit} is kept`
  const failures = [
    commitFailure && clauses(`The Mind could not be written: ${commitFailure.reason}`, kept),
    post.failure && `The digest could not be posted: ${post.failure}`,
  ]
  return failures.flatMap((what) => (what ? onShift('fix', what, commandLine('commit', slot)) : []))
}

function stopItems({ stop, closed, slot }: Shift): AgendaItem[] {
  if (!stop || closed) return []
  const everywhere = stop.by === 'home-file'
  const what = `A STOP is in force${everywhere ? ' for every shift' : ''}, since ${shortTime(stop.at)}`
  return [onShift('blocked', what, commandLine('resume', slot))]
}

function revokedItems(shift: Shift): AgendaItem[] {
  return shift.revoked.map(({ rule, slot, seq, reason }) =>
    onShift(
      'blocked',
      `${revoked[rule]}: ${reason} (${slot}, event ${seq})`,
      commandLine('reinstate', ruleNames[rule]),
    ),
  )
}

/** What the reader must do next, in the order to do it. Work that the shift is still seeing to is not listed. */
export function agendaOf(shift: Shift): AgendaItem[] {
  const items = [
    ...stopItems(shift),
    ...revokedItems(shift),
    ...hostItems(shift),
    ...redBaseItems(shift),
    ...withMindProblems(shift, taskItems(shift)),
    ...deliveryItems(shift),
    ...draftItems(shift),
    ...reviewItems(shift),
  ]
  return order.flatMap((next) => items.filter((item) => item.next === next))
}
