import { knownEvents } from '../../commands/evidence.js'
import { taskIdOf } from '../../events/task.js'
import { Failure } from '../../failure.js'
import { explainTask } from '../../projections/explain/explain.js'
import { oneLine } from '../../projections/text.js'
import type { Handler } from '../command.js'
import { shiftSource } from '../find/ledger.js'
import { shiftNamed, taskHandle } from '../find/shift.js'
import { columns, paint } from '../views/layout.js'

export const handler: Handler = async (call) => {
  const task = taskIdOf(call.args[0] ?? '')
  const shift = shiftNamed(call, call.args[1])
  const { journal } = await (shift ? shiftSource(call, shift) : taskHandle(call, task))
  const explained = explainTask(await knownEvents(journal.log), task)
  if (!explained)
    throw new Failure('no-task', `That shift neither planned nor leased ${task}. \`shiftledger plan\` says why.`)
  const steps = explained.steps.map(({ seq, at, text }) => [
    paint.dim(`#${seq}`),
    paint.dim(`${at.slice(11, 19)}Z`),
    oneLine(text),
  ])
  const { state, reason } = explained
  const verdict = `${paint.bold(oneLine(task))} is ${oneLine(reason.startsWith(`${state} `) ? reason : `${state}: ${reason}`)}`
  return { json: explained, text: [verdict, ...columns(steps)].join('\n') }
}
