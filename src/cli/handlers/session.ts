import { sessionsOfTask } from '../../commands/session.js'
import { taskIdOf } from '../../events/task.js'
import { commandLine } from '../../projections/command-line.js'
import { oneLine } from '../../projections/text.js'
import type { Handler } from '../command.js'
import { recentHandles, taskHandle } from '../find/shift.js'
import { sessionView } from '../views/session.js'

export const handler: Handler = async (call) => {
  const task = taskIdOf(call.args[0] ?? '')
  const sessions = await sessionsOfTask(await recentHandles(call), task)
  if (sessions.length > 0) return { json: { task, sessions }, text: sessions.map(sessionView).join('\n\n') }
  const { claim } = await taskHandle(call, task)
  const why = commandLine('explain', task, '--shift', claim.slot)
  return {
    json: { task, sessions },
    text: oneLine(`${task} has had no session, so no transcript. \`${why}\` says why.`),
  }
}
