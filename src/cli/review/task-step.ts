import { type Diff, diffOf } from '../../commands/review/diff-of.js'
import { dropTask } from '../../commands/review/drop.js'
import { mergeStack } from '../../commands/review/merge-stack.js'
import { mergeTask, taskNow } from '../../commands/review/merge-task.js'
import { recheckTask } from '../../commands/review/recheck.js'
import type { Outcome } from '../../commands/review/request.js'
import { revertTask } from '../../commands/review/revert-task.js'
import { answerTask, retryTask } from '../../commands/review/send-back.js'
import { markReviewed } from '../../commands/review/verdicts.js'
import type { ShiftContext } from '../../commands/shift/context.js'
import { messageOf } from '../../failure.js'
import { proofMarkdownOf } from '../../projections/digest/proof-markdown.js'
import { whyStale } from '../../projections/evidence/lookups.js'
import { taskCommand } from '../../projections/review/commands.js'
import { standingOf, whyFailing } from '../../projections/shift/standing.js'
import type { Shift, TaskRecord } from '../../projections/shift/state.js'
import { awaitsKeeping, taskStatusesOf } from '../../projections/shift/task-status.js'
import { type Offer, offersFor } from '../../rules/review/offers.js'
import { oneLine, printable } from '../../text/printable.js'
import { plural } from '../../text/wording.js'
import type { Dialogue } from '../dialogue.js'
import { interruption } from '../signals.js'
import { paint } from '../views/layout.js'
import { diffLines, plainText, sinceLines } from '../views/proof.js'
import { standingView } from '../views/status.js'

const diffLinesShown = 200

/** Returns the diffs that were shown, or undefined when git could not give them. */
async function present(
  context: ShiftContext,
  { say, show }: Dialogue,
  shift: Shift,
  task: TaskRecord,
): Promise<Diff[] | undefined> {
  const diffs = await diffOf(context, task.id).catch((error) => void say(printable(`No diff: ${messageOf(error)}`)))
  say(plainText(proofMarkdownOf(shift, task, { diffs })))
  const since = sinceLines(diffs ?? [])
  const lines = since ?? diffLines(diffs ?? [])
  const more = lines.length - diffLinesShown
  show(lines.slice(0, diffLinesShown))
  const rest = more > 0 ? `… ${plural(more, 'more line')}` : since && 'The whole change'
  if (rest) show([paint.yellow(`${rest}: ${oneLine(taskCommand(shift, 'show', task.id))}`)])
  const reason = whyFailing(task) ?? taskStatusesOf(shift).find(({ id }) => id === task.id)?.reason ?? ''
  say(`\n${paint.bold(oneLine(task.id))} (${standingView(standingOf(shift, task))}): ${oneLine(reason)}`)
  if (task.returned?.remark) say(`You had said: ${printable(task.returned.remark)}`)
  return diffs
}

const labels: Partial<Record<Offer, string>> = {
  'merge-stack': 'merge the stack',
  retry: 'back to a worker',
  'follow-up': 'follow up',
}

function advise({ say }: Dialogue, shift: Shift, task: TaskRecord, offers: Offer[]): void {
  const isUnattended = task.result?.changes.some(({ merge }) => merge && merge.by !== 'person')
  if (offers.includes('revert') && isUnattended)
    say(paint.dim('Reverting it stops unattended merges until you run `shiftledger reinstate merge`.'))
  if (awaitsKeeping(task)) say(paint.dim('Keeping it completes it, and frees any task that it blocks.'))
  if (offers.includes('merge') && !whyStale(task))
    say(paint.dim(oneLine(`For fresh evidence: \`${taskCommand(shift, 'recheck', task.id)}\``)))
}

/** Shows a task as it now stands, and does what the person chooses. */
export async function reviewTask(context: ShiftContext, dialogue: Dialogue, id: string): Promise<Outcome | undefined> {
  const shift = await context.journal.copy((whole) => whole)
  const task = taskNow(shift, id)
  const offers = offersFor(shift, task)
  if (offers.length === 0) return { changed: false, message: `${id} is ${standingOf(shift, task)} by now.` }
  const diffs = await present(context, dialogue, shift, task)
  const withText = async (question: string, act: typeof retryTask): Promise<Outcome | undefined> => {
    const text = await dialogue.write(question)
    return text === undefined ? undefined : act(context, id, text)
  }
  if (offers.includes('answer')) {
    const text = await dialogue.write('Your answer, or drop (Enter or s skips):')
    if (text?.toLowerCase() === 'drop') return dropTask(context, id)
    return text ? answerTask(context, id, text) : undefined
  }
  advise(dialogue, shift, task, offers)
  const isStale = offers.includes('merge') && whyStale(task) !== undefined
  const choices = [...offers.map((offer) => labels[offer] ?? offer), ...(isStale ? ['gather again'] : [])]
  switch (await dialogue.choose('What now?', choices)) {
    case 'merge':
      return mergeTask(context, id, diffs?.length ? diffs : undefined, isStale)
    case 'merge the stack':
      return mergeStack(context, id, { heads: diffs?.length ? diffs : undefined, interruption })
    case 'gather again':
      await recheckTask(context, id, interruption())
      return reviewTask(context, dialogue, id)
    case 'keep':
      return markReviewed(context, id, 'kept')
    case 'skip':
      return markReviewed(context, id, 'skipped')
    case 'revert':
      // Pipes that were written for one line a revert stay in step.
      if (!process.stdin.isTTY) return revertTask(context, id)
      return withText('Why? Later workers are told. (Enter for no reason)', revertTask)
    case 'drop':
      return withText('Why? (Enter for no reason)', dropTask)
    case 'follow up':
      return withText('What is still wanted?', retryTask)
    case 'back to a worker':
      return withText('What should the worker know? (Enter for nothing)', retryTask)
    default:
      return undefined
  }
}
