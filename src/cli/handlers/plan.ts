import { relative } from 'node:path'
import type { Previewed } from '../../commands/shift/preview.js'
import { preview } from '../../commands/shift/preview.js'
import { readBrief } from '../../commands/shift/read-brief.js'
import { describeProblems } from '../../documents/problem.js'
import { Failure } from '../../failure.js'
import { oneLine, plural } from '../../projections/text.js'
import { refuseWindow } from '../../rules/grant.js'
import type { Handler } from '../command.js'
import { shiftRef } from '../find/shift.js'
import { timeOption } from '../options.js'
import { columns, paint } from '../views/layout.js'

function planView(plan: Previewed[]): string {
  const running = plan.filter(({ eligible }) => eligible)
  const unreached = plan.filter(({ code }) => code === 'out-of-scope')
  const skipped = plan.filter(({ eligible, code }) => !eligible && code !== 'out-of-scope')
  const minutes = running.reduce((sum, entry) => sum + entry.minutes, 0)
  return [
    paint.bold(
      running.length > 0 ? `Would run, in this order (${plural(minutes, 'minute')} of review):` : 'Nothing would run.',
    ),
    ...columns(running.map(({ id, reason }, index) => [`${index + 1}.`, oneLine(id), oneLine(reason)])),
    ...(skipped.length > 0
      ? [paint.bold('Would not:'), ...columns(skipped.map(({ id, reason }) => [oneLine(id), oneLine(reason)]))]
      : []),
    ...(unreached[0] ? [`${plural(unreached.length, 'other task')}: ${unreached[0].reason}. --json lists them.`] : []),
  ].join('\n')
}

export const handler: Handler = async (call) => {
  const world = await call.world()
  const ref = await shiftRef(call, call.args[0], 'start')
  const mind = world.mind(ref.mind, ref.config)
  const now = timeOption(call, 'at') ?? world.clock.now()
  const { brief, errors } = await readBrief(mind, ref.brief, now)
  if (!brief) throw new Failure('bad-brief', describeProblems(relative(process.cwd(), ref.brief), errors), { errors })
  const outside = refuseWindow(brief, now)
  if (outside) world.warn(`This is the plan for the brief's own hours: ${outside.reason}.`)
  const { plan } = await preview(world, ref, brief, await mind.config())
  const tasks = plan.map(({ task: _task, ...entry }) => entry)
  return { json: { slot: ref.slot, inForce: !outside, tasks }, text: planView(plan) }
}
