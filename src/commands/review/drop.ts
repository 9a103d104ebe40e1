import type { Task } from '../../events/task.js'
import { Failure, messageOf } from '../../failure.js'
import { taskCommand } from '../../projections/review/commands.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { decideDrop } from '../../rules/review/drop.js'
import { earlierWork } from '../plan/facts.js'
import type { ShiftContext } from '../shift/context.js'
import { branchesOf, closePulls } from './close-pulls.js'
import { type Outcome, passOn, reapEnded, request, tryPollTask } from './request.js'
import { requireLatestShift } from './send-back.js'

/** A task that an earlier shift began is dropped there, where its branch is known. */
async function unstartedTask({ ports, claim, mind, journal }: ShiftContext, id: string): Promise<Task | undefined> {
  if ((await journal.state()).tasks.has(id)) return undefined
  if ((await earlierWork(ports, claim)).has(id)) return undefined
  const { tasks } = await mind.catalog(await mind.config())
  return tasks.find((task) => task.id === id)
}

function wayBack(shift: Shift, task: TaskRecord): string {
  const { id, folder, host } = task
  const branch = branchesOf(task).find((checkout) => checkout.branch)?.branch
  const places = [branch && `on the branch ${branch}`, folder && `in ${folder} on ${host}`].filter(Boolean)
  const kept = places.length > 0 ? `Its work stays ${places.join(', and ')}. ` : ''
  return `${kept}\`${taskCommand(shift, 'retry', id)}\` brings it back.`
}

/** Says no to a task, and deletes nothing. The record comes first, so a repeat closes what a failure left open. */
export async function dropTask(context: ShiftContext, id: string, text: string | null = null): Promise<Outcome> {
  const what = `drop ${id}`
  await requireLatestShift(context, id, what)
  await reapEnded(context, id)
  await tryPollTask(context, id)
  const reason = text?.trim() ? context.ports.mask(text) : null
  const unstarted = await unstartedTask(context, id)
  const changed = (await request(context, what, (shift) => decideDrop(shift, id, reason, unstarted))).length > 0
  const shift = await context.journal.state()
  const task = shift.tasks.get(id)
  const [dropped, again] = [`${id} is dropped. ${task ? wayBack(shift, task) : ''}`, taskCommand(shift, 'drop', id)]
  const { message } = await passOn(context, { changed, message: dropped })
  const closed = await closePulls(context, id).catch((error) => {
    const open = `Its pull request may still be open: ${messageOf(error)}\n\`${again}\` tries again.`
    throw new Failure('not-closed', `${message}\n${open}`)
  })
  return { changed: changed || closed.length > 0, message: [message, ...closed].join('\n') }
}
