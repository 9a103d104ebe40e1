import type { Handle } from '../../commands/handle.js'
import { mergeTask } from '../../commands/review/merge-task.js'
import type { Outcome } from '../../commands/review/request.js'
import { revertTask } from '../../commands/review/revert-task.js'
import { answerTask, launchTask, retryTask } from '../../commands/review/send-back.js'
import { markReviewed } from '../../commands/review/verdicts.js'
import { taskIdOf } from '../../events/task.js'
import type { Handler } from '../command.js'
import { shiftHandle, taskHandle } from '../find/shift.js'
import { outcomeReply } from '../output.js'
import { requirePerson } from '../person.js'

/** The handler of a person's command on one task. `text` is whatever follows the task's name. */
function onTask(verb: string, act: (handle: Handle, task: string, text: string) => Promise<Outcome>): Handler {
  return async (call) => {
    requirePerson(`${verb} a task`)
    const [name = '', ...words] = call.args
    const task = taskIdOf(name)
    const handle = await taskHandle(call, task)
    return outcomeReply(await act(handle, task, words.join(' ')), { slot: handle.claim.slot, task })
  }
}

export const merge = onTask('merge', (handle, task) => mergeTask(handle, task))

export const keep = onTask('keep', (handle, task) => markReviewed(handle, task, 'kept'))

export const revert = onTask('revert', revertTask)

export const answer = onTask('answer', answerTask)

export const retry = onTask('retry', retryTask)

export const launch: Handler = async (call) => {
  requirePerson('launch a task')
  const [task, handle] = [taskIdOf(call.args[0] ?? ''), await shiftHandle(call)]
  return outcomeReply(await launchTask(handle, task), { slot: handle.claim.slot, task })
}
