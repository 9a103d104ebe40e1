import { relative } from 'node:path'
import { checkBrief } from '../../commands/shift/check-brief.js'
import { describeProblems } from '../../documents/problem.js'
import { oneLine, plural, printable, shortTime } from '../../projections/text.js'
import type { Handler } from '../command.js'
import { shiftRef } from '../find/shift.js'
import { timeOption } from '../options.js'
import { columns, paint } from '../views/layout.js'

export const handler: Handler = async (call) => {
  const world = await call.world()
  const ref = await shiftRef(call, call.args[0], 'start')
  const checked = await checkBrief(world, ref, timeOption(call, 'at') ?? world.clock.now())
  const { ok, errors, warnings, brief, tasks } = checked
  const file = relative(process.cwd(), ref.brief)
  const problems = [...errors, ...warnings.map(({ line, message }) => ({ line, message: `warning: ${message}` }))]
  const rows = tasks.map(({ id, reason }) => [
    oneLine(id),
    reason ? `waits for you to merge: ${oneLine(reason)}` : 'may merge unattended',
  ])
  const verdict =
    ok && brief
      ? `${paint.green('Accepted')}: ${plural(tasks.length, 'task')}, from ${shortTime(brief.dispatched)} to ${shortTime(brief.reviewAt)}.`
      : `${paint.red('Refused')}: ${plural(errors.length, 'error')}.`
  const lines = [printable(describeProblems(file, problems)), verdict, ...(ok ? columns(rows) : [])]
  return { json: checked, text: lines.filter(Boolean).join('\n'), exitCode: ok ? 0 : 1 }
}
