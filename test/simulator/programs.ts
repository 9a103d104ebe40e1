// The real commands, as a simulated process runs them: `shiftledger NAME ARGS`.

import { reachContext } from '../../src/commands/hosts/roster.js'
import { supervise } from '../../src/commands/lease/supervise.js'
import { refresh } from '../../src/commands/merge/refresh.js'
import { commitShift } from '../../src/commands/mind/commit.js'
import { dropTask } from '../../src/commands/review/drop.js'
import { mergeRechecked } from '../../src/commands/review/merge-rechecked.js'
import { mergeStack } from '../../src/commands/review/merge-stack.js'
import { recheckTask } from '../../src/commands/review/recheck.js'
import { reinstate } from '../../src/commands/review/reinstate.js'
import { revertTask } from '../../src/commands/review/revert-task.js'
import { answerTask, retryTask } from '../../src/commands/review/send-back.js'
import { markReviewed, recordMinutes } from '../../src/commands/review/verdicts.js'
import { close } from '../../src/commands/shift/close.js'
import { resume } from '../../src/commands/shift/resume.js'
import { run } from '../../src/commands/shift/run.js'
import { stop } from '../../src/commands/shift/stop.js'
import { tick } from '../../src/commands/shift/tick.js'
import { mindRoot } from './ports/mind.js'

export const refOf = ({ slot, briefPath }) => ({
  slot,
  mind: mindRoot,
  brief: `${mindRoot}/${briefPath}`,
  config: null,
})
const never = () => new AbortController().signal

const onShift =
  (act) =>
  async (ports, args, { night }) => {
    const context = await reachContext(ports, refOf(night))
    if (context) await act(context, args)
  }

export const programs = {
  tick: (ports, _args, { night }) => tick(ports, refOf(night)),
  run: (ports, _args, { night }) => run(ports, refOf(night), { signal: never() }),
  supervise(ports, args, proc) {
    const told = new AbortController()
    proc.onTerminate = () => told.abort()
    return onShift((context) => supervise(context, args[0], told.signal))(ports, args, proc)
  },
  stop: (ports, [flag], { night }) => stop(ports, refOf(night), flag === '--kill'),
  resume: (ports, _args, { night }) => resume(ports, refOf(night)),
  close: onShift((context) => close(context, 'a person closed it')),
  commit: onShift(async (context) => commitShift(context, await context.mind.config())),
  refresh: onShift(refresh),
  answer: onShift((context, [task]) => answerTask(context, task, 'This way.')),
  retry: onShift((context, [task, text]) => retryTask(context, task, text)),
  merge: onShift((context, [task, flag]) =>
    flag === '--stack' ? mergeStack(context, task) : mergeRechecked(context, task, never),
  ),
  drop: onShift((context, [task]) => dropTask(context, task)),
  recheck: onShift((context, [task]) => recheckTask(context, task, never())),
  revert: onShift((context, [task]) => revertTask(context, task)),
  keep: onShift((context, [task]) => markReviewed(context, task, 'kept')),
  minutes: onShift((context) => recordMinutes(context, 5)),
  reinstate: onShift((context) => reinstate(context, 'merge')),
}
