import { knownEvents } from '../../commands/audit.js'
import { diffOf } from '../../commands/review/diff-of.js'
import { dropTask } from '../../commands/review/drop.js'
import { mergeRechecked } from '../../commands/review/merge-rechecked.js'
import { mergeStack } from '../../commands/review/merge-stack.js'
import { mergeTask } from '../../commands/review/merge-task.js'
import { type Outcome, pollUnmerged } from '../../commands/review/request.js'
import { revertTask } from '../../commands/review/revert-task.js'
import { answerTask, launchTask, retryTask } from '../../commands/review/send-back.js'
import { sessionsOfTask } from '../../commands/review/sessions.js'
import { markReviewed } from '../../commands/review/verdicts.js'
import type { ShiftContext } from '../../commands/shift/context.js'
import { taskIdOf } from '../../events/task.js'
import { Failure } from '../../failure.js'
import { proofMarkdownOf } from '../../projections/digest/proof-markdown.js'
import { proofDataOf } from '../../projections/evidence/proof.js'
import { explainTask } from '../../projections/explain/explain.js'
import { standingsOf } from '../../projections/shift/standing.js'
import { waitsOfTask } from '../../rules/shift/next-steps.js'
import { oneLine } from '../../text/printable.js'
import { commandLine } from '../../text/shell.js'
import { shortTime } from '../../text/wording.js'
import type { Handler } from '../command.js'
import { requirePerson } from '../dialogue.js'
import { shiftSource } from '../find/ledger.js'
import { recentContexts, shiftContext, shiftNamed, taskContext } from '../find/shift.js'
import { outcomeReply } from '../output.js'
import { interruption } from '../signals.js'
import { columns, paint, wrapped } from '../views/layout.js'
import { diffLines, plainText, sinceLines } from '../views/proof.js'
import { sessionView } from '../views/session.js'

export const showHandler: Handler = async (call) => {
  const id = taskIdOf(call.args[0] ?? '')
  const context = await taskContext(call, id)
  await pollUnmerged(context, id)
  const diffs = await diffOf(context, id)
  const shift = await context.journal.state()
  const task = shift.tasks.get(id)
  const packet = task ? proofMarkdownOf(shift, task, { diffs }) : ''
  return {
    json: { slot: shift.slot, task: id, packet, diffs, returned: task?.returned ?? null, ...proofDataOf(shift, id) },
    text: [
      wrapped(plainText(packet), process.stdout.columns || undefined),
      ...(sinceLines(diffs) ?? []),
      ...diffLines(diffs),
    ].join('\n'),
  }
}

export const sessionHandler: Handler = async (call) => {
  const task = taskIdOf(call.args[0] ?? '')
  const sessions = await sessionsOfTask(await recentContexts(call), task)
  if (sessions.length > 0) return { json: { task, sessions }, text: sessions.map(sessionView).join('\n\n') }
  const { claim } = await taskContext(call, task)
  const why = commandLine('explain', task, '--shift', claim.slot)
  return {
    json: { task, sessions },
    text: oneLine(`${task} has had no session, so no transcript. \`${why}\` says why.`),
  }
}

export const explainHandler: Handler = async (call) => {
  const task = taskIdOf(call.args[0] ?? '')
  const shift = shiftNamed(call, call.args[1])
  const { journal } = await (shift ? shiftSource(call, shift) : taskContext(call, task))
  const explained = explainTask(await knownEvents(journal.log), task)
  if (!explained)
    throw new Failure('no-task', `That shift neither planned nor started ${task}. \`shiftledger plan\` says why.`)
  const steps = explained.steps.map(({ seq, at, text }) => [
    paint.dim(`#${seq}`),
    paint.dim(`${at.slice(11, 19)}Z`),
    oneLine(text),
  ])
  const { reason } = explained
  const state = standingsOf(await journal.state()).find(({ id }) => id === task)?.standing ?? explained.state
  const verdict = `${paint.bold(oneLine(task))} is ${oneLine(reason.startsWith(`${state} `) ? reason : `${state}: ${reason}`)}`
  const waits = waitsOfTask(await journal.state(), task)
  const next = waits.map(({ what, until }) =>
    oneLine(`It waits for ${what}${until ? `, until ${shortTime(until)}` : ''}.`),
  )
  return { json: { ...explained, waits }, text: [verdict, ...columns(steps), ...next].join('\n') }
}

/** The handler of a person's command on one task. `text` is whatever follows the task's name. */
function onTask(verb: string, act: (context: ShiftContext, task: string, text: string) => Promise<Outcome>): Handler {
  return async (call) => {
    requirePerson(`${verb} a task`)
    const [name = '', ...words] = call.args
    const task = taskIdOf(name)
    const context = await taskContext(call, task)
    return outcomeReply(await act(context, task, words.join(' ')), { slot: context.claim.slot, task })
  }
}

export const merge: Handler = (call) =>
  onTask('merge', (context, task) => {
    const anyway = !!call.options.anyway
    if (call.options.stack) return mergeStack(context, task, { anyway, interruption })
    return anyway ? mergeTask(context, task, undefined, true) : mergeRechecked(context, task, interruption)
  })(call)

export const keep = onTask('keep', (context, task) => markReviewed(context, task, 'kept'))

export const revert = onTask('revert', revertTask)

export const answer = onTask('answer', answerTask)

export const retry = onTask('retry', retryTask)

export const drop = onTask('drop', dropTask)

export const launch: Handler = async (call) => {
  requirePerson('launch a task')
  const [task, context] = [taskIdOf(call.args[0] ?? ''), await shiftContext(call)]
  return outcomeReply(await launchTask(context, task), { slot: context.claim.slot, task })
}
