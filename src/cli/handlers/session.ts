import { handlesOf } from '../../commands/handle.js'
import { sessionsOfTask } from '../../commands/session.js'
import { taskIdOf } from '../../events/task.js'
import { limits } from '../../limits.js'
import { commandLine } from '../../projections/command-line.js'
import { oneLine } from '../../projections/text.js'
import type { Handler } from '../command.js'
import { textOption } from '../options.js'
import { sessionView } from '../session-view.js'
import { mindRootOf, shiftHandle, taskHandle } from '../target.js'

export const handler: Handler = async (call) => {
  const task = taskIdOf(call.args[0] ?? '')
  const shift = textOption(call, 'shift')
  const handles = shift
    ? [await shiftHandle(call, shift)]
    : await handlesOf(await call.world(), await mindRootOf(call), limits.shiftsRemembered)
  const sessions = await sessionsOfTask(handles, task)
  if (sessions.length > 0) return { json: { task, sessions }, text: sessions.map(sessionView).join('\n\n') }
  const { claim } = await taskHandle(call, task)
  const why = commandLine('explain', task, claim.slot)
  return {
    json: { task, sessions },
    text: oneLine(`${task} has had no session, so no transcript. \`${why}\` says why.`),
  }
}
