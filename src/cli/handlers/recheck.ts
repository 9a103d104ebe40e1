import { recheckTask } from '../../commands/review/recheck.js'
import { taskIdOf } from '../../events/task.js'
import { printable } from '../../text/printable.js'
import type { Handler } from '../command.js'
import { requirePerson } from '../dialogue.js'
import { taskContext } from '../find/shift.js'
import { interruption } from '../signals.js'
import { wrapped } from '../views/layout.js'
import { plainText } from '../views/proof.js'

export const handler: Handler = async (call) => {
  requirePerson('recheck a task')
  const task = taskIdOf(call.args[0] ?? '')
  const context = await taskContext(call, task)
  const rechecked = await recheckTask(context, task, interruption())
  const { refusal, packet, message } = rechecked
  return {
    json: { ok: !refusal, slot: context.claim.slot, task, ...rechecked },
    text: `${wrapped(plainText(packet), process.stdout.columns || undefined)}\n\n${printable(message)}`,
    exitCode: refusal ? 1 : 0,
  }
}
