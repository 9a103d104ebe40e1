// The real commands, as a simulated process runs them: `shiftledger NAME ARGS`.

import { supervise } from '../../src/commands/lease/supervise.js'
import { refresh } from '../../src/commands/merge/refresh.js'
import { commitShift } from '../../src/commands/mind/commit.js'
import { dropTask } from '../../src/commands/review/drop.js'
import { mergeStack } from '../../src/commands/review/merge-stack.js'
import { mergeTask } from '../../src/commands/review/merge-task.js'
import { recheckTask } from '../../src/commands/review/recheck.js'
import { revertTask } from '../../src/commands/review/revert-task.js'
import { answerTask, retryTask } from '../../src/commands/review/send-back.js'
import { close } from '../../src/commands/shift/close.js'
import { findContext } from '../../src/commands/shift/context.js'
import { resume } from '../../src/commands/shift/resume.js'
import { run } from '../../src/commands/shift/run.js'
import { stop } from '../../src/commands/shift/stop.js'
import { tick } from '../../src/commands/shift/tick.js'
import { briefPath, slot } from './documents.js'
import { mindRoot } from './ports/mind.js'

const ref = { slot, mind: mindRoot, brief: `${mindRoot}/${briefPath}`, config: null }

const onShift = (act) => async (ports, args) => {
  const context = await findContext(ports, ref)
  if (context) await act(context, args)
}

export const programs = {
  tick: (ports) => tick(ports, ref),
  run: (ports) => run(ports, ref, { signal: new AbortController().signal }),
  supervise(ports, args, proc) {
    const told = new AbortController()
    proc.onTerminate = () => told.abort()
    return onShift((context) => supervise(context, args[0], told.signal))(ports)
  },
  stop: (ports, [flag]) => stop(ports, ref, flag === '--kill'),
  resume: (ports) => resume(ports, ref),
  close: onShift((context) => close(context, 'a person closed it')),
  commit: onShift(async (context) => commitShift(context, await context.mind.config())),
  refresh: onShift(refresh),
  answer: onShift((context, [task]) => answerTask(context, task, 'This way.')),
  retry: onShift((context, [task]) => retryTask(context, task)),
  merge: onShift((context, [task, flag]) => (flag === '--stack' ? mergeStack : mergeTask)(context, task)),
  drop: onShift((context, [task]) => dropTask(context, task)),
  recheck: onShift((context, [task]) => recheckTask(context, task, new AbortController().signal)),
  revert: onShift((context, [task]) => revertTask(context, task)),
}
