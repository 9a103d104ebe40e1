import { type Diff, diffOf } from '../../commands/review/diff-of.js'
import { mergeTask, taskNow } from '../../commands/review/merge-task.js'
import { recheckTask } from '../../commands/review/recheck.js'
import type { Outcome } from '../../commands/review/request.js'
import { revertTask } from '../../commands/review/revert-task.js'
import { answerTask, retryTask } from '../../commands/review/send-back.js'
import { markReviewed } from '../../commands/review/verdicts.js'
import type { ShiftContext } from '../../commands/shift/context.js'
import { messageOf } from '../../failure.js'
import { proofPacketOf } from '../../projections/digest/proof-packet.js'
import { whyStale } from '../../projections/evidence/lookups.js'
import { taskCommand } from '../../projections/review/commands.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { awaitsKeeping, taskStatusesOf } from '../../projections/shift/task-status.js'
import type { Offer } from '../../rules/review/offers.js'
import { oneLine, printable } from '../../text/printable.js'
import { plural } from '../../text/wording.js'
import type { Dialogue } from '../dialogue.js'
import { interruption } from '../signals.js'
import { paint } from '../views/layout.js'
import { diffLines, plainText } from '../views/packet.js'

const diffLinesShown = 200

/** Returns the diffs that were shown, or undefined when git could not give them. */
async function present(
  context: ShiftContext,
  { say, show }: Dialogue,
  shift: Shift,
  task: TaskRecord,
): Promise<Diff[] | undefined> {
  const diffs = await diffOf(context, task.id).catch((error) => void say(printable(`No diff: ${messageOf(error)}`)))
  say(plainText(proofPacketOf(shift, task, { diffs })))
  const lines = diffLines(diffs ?? [])
  const more = lines.length - diffLinesShown
  show(lines.slice(0, diffLinesShown))
  if (more > 0) show([paint.yellow(`… ${plural(more, 'more line')}: ${oneLine(taskCommand(shift, 'show', task.id))}`)])
  const taskStatus = taskStatusesOf(shift).find(({ id }) => id === task.id)
  say(`\n${paint.bold(oneLine(task.id))} (${taskStatus?.state}): ${oneLine(taskStatus?.reason ?? '')}`)
  return diffs
}

/** Shows a task, and does what the person chooses. */
export async function reviewTask(
  context: ShiftContext,
  dialogue: Dialogue,
  task: TaskRecord,
  offers: Offer[],
): Promise<Outcome | undefined> {
  const { id } = task
  const diffs = await present(context, dialogue, await context.journal.copy((whole) => whole), task)
  if (offers.includes('answer')) {
    const text = await dialogue.ask('Your answer (Enter skips):')
    return text ? answerTask(context, id, text) : undefined
  }
  const isUnattended = task.result?.changes.some(({ merge }) => merge && merge.by !== 'person')
  if (offers.includes('revert') && isUnattended)
    dialogue.say(paint.dim('Reverting it stops unattended merges until you run `shiftledger reinstate merge`.'))
  if (awaitsKeeping(task)) dialogue.say(paint.dim('Keeping it completes it, and frees any task that it blocks.'))
  const isStale = offers.includes('merge') && whyStale(task) !== undefined
  if (isStale) dialogue.say(paint.yellow('Its evidence is stale. Gather it again, or merge anyway.'))
  else if (offers.includes('merge'))
    dialogue.say(
      paint.dim(oneLine(`For fresh evidence: \`${taskCommand(context.journal.lastKnown(), 'recheck', id)}\``)),
    )
  const choices = [
    ...offers.map((offer) => (offer === 'retry' ? 'back to a worker' : offer)),
    ...(isStale ? ['gather again'] : []),
  ]
  switch (await dialogue.choose('What now?', choices)) {
    case 'merge':
      return mergeTask(context, id, diffs?.length ? diffs : undefined, isStale)
    case 'gather again':
      await recheckTask(context, id, interruption())
      return reviewTask(context, dialogue, await context.journal.copy((shift) => taskNow(shift, id)), offers)
    case 'revert':
      return revertTask(context, id)
    case 'keep':
      return markReviewed(context, id, 'kept')
    case 'skip':
      return markReviewed(context, id, 'skipped')
    case 'back to a worker': {
      const text = await dialogue.ask('What should the worker know? (Enter for nothing)')
      return text === undefined ? undefined : retryTask(context, id, text)
    }
    default:
      return undefined
  }
}
