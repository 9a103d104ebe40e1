// The real commands, as a simulated process runs them: `shiftledger NAME ARGS`.

import { refresh } from '../../src/commands/close-out/refresh.js'
import { commitShift } from '../../src/commands/commit.js'
import { findHandle } from '../../src/commands/handle.js'
import { mergeTask } from '../../src/commands/review/merge-task.js'
import { revertTask } from '../../src/commands/review/revert-task.js'
import { answerTask, retryTask } from '../../src/commands/review/send-back.js'
import { supervise } from '../../src/commands/sessions/supervise.js'
import { close } from '../../src/commands/shift/close.js'
import { resume } from '../../src/commands/shift/resume.js'
import { run } from '../../src/commands/shift/run.js'
import { stop } from '../../src/commands/shift/stop.js'
import { tick } from '../../src/commands/tick/tick.js'
import { briefPath, slot } from './documents.js'
import { mindRoot } from './ports/mind.js'

const ref = { slot, mind: mindRoot, brief: `${mindRoot}/${briefPath}`, config: null }

const onShift = (act) => async (world, args) => {
  const handle = await findHandle(world, ref)
  if (handle) await act(handle, args)
}

export const programs = {
  tick: (world) => tick(world, ref),
  run: (world) => run(world, ref, { signal: new AbortController().signal }),
  supervise(world, args, proc) {
    const told = new AbortController()
    proc.onTerminate = () => told.abort()
    return onShift((handle) => supervise(handle, args[0], told.signal))(world)
  },
  stop: (world, [flag]) => stop(world, ref, flag === '--kill'),
  resume: (world) => resume(world, ref),
  close: onShift((handle) => close(handle, 'a person closed it')),
  commit: onShift(async (handle) => commitShift(handle, await handle.mind.config())),
  refresh: onShift(refresh),
  answer: onShift((handle, [task]) => answerTask(handle, task, 'This way.')),
  retry: onShift((handle, [task]) => retryTask(handle, task)),
  merge: onShift((handle, [task]) => mergeTask(handle, task)),
  revert: onShift((handle, [task]) => revertTask(handle, task)),
}
