import { knownEvents } from '../../commands/evidence.js'
import { taskIdOf } from '../../events/task.js'
import { Failure } from '../../failure.js'
import { explainTask } from '../../projections/explain/explain.js'
import type { Shift } from '../../projections/shift/state.js'
import { oneLine, shortTime } from '../../projections/text.js'
import { nextSteps } from '../../rules/next-steps.js'
import type { Wait } from '../../rules/outlook.js'
import type { Handler } from '../command.js'
import { shiftSource } from '../find/ledger.js'
import { shiftNamed, taskHandle } from '../find/shift.js'
import { columns, paint } from '../views/layout.js'

/** As of the ledger's last event, so that a ledger file reads the same on any machine and any day. */
function waitsOf(shift: Shift, task: string): Wait[] {
  const [host = ''] = shift.hosts.keys()
  const { waits } = nextSteps(shift, { host }, Date.parse(shift.at))
  return shift.closed ? [] : waits.filter((wait) => (wait.task ?? task) === task)
}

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
  const waits = waitsOf(await journal.state(), task)
  const next = waits.map(({ what, until }) =>
    oneLine(`It waits for ${what}${until ? `, until ${shortTime(until)}` : ''}.`),
  )
  return { json: { ...explained, waits }, text: [verdict, ...columns(steps), ...next].join('\n') }
}
