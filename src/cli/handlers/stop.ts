import { describeKill, stop, stopAll } from '../../commands/shift/stop.js'
import { commandLine } from '../../projections/command-line.js'
import { printable } from '../../projections/text.js'
import type { Handler } from '../command.js'
import { existingShiftRef, isForAll } from '../find/shift.js'

export const handler: Handler = async (call) => {
  const world = await call.world()
  const kill = call.options.kill === true
  const ref = isForAll(call) ? undefined : await existingShiftRef(call, call.args[0])
  const stopped = await (ref ? stop(world, ref, kill) : stopAll(world, kill))
  const lines = [
    `Stopped ${ref?.slot ?? 'everything'}: nothing more starts or merges until \`${commandLine('resume', ref?.slot ?? '--all')}\`.`,
    kill ? describeKill(stopped) : 'Workers that are running go on; `--kill` ends them.',
  ]
  return {
    json: { ok: stopped.queued.length === 0, slot: ref?.slot ?? null, state: 'stopped', ...stopped },
    text: printable(lines.join('\n')),
    exitCode: stopped.queued.length === 0 ? 0 : 1,
  }
}
