import { relative } from 'node:path'
import { checkBrief } from '../../commands/plan/check-brief.js'
import { type Previewed, preview } from '../../commands/plan/preview.js'
import { readBrief } from '../../commands/plan/read-brief.js'
import { describeProblems } from '../../documents/problem.js'
import { Failure } from '../../failure.js'
import { refuseWindow } from '../../rules/shift/grant.js'
import { oneLine, printable } from '../../text/printable.js'
import { plural, shortTime } from '../../text/wording.js'
import type { Handler } from '../command.js'
import { shiftRef } from '../find/shift.js'
import { timeOption } from '../options.js'
import { columns, paint } from '../views/layout.js'

export const briefCheckHandler: Handler = async (call) => {
  const ports = await call.ports()
  const ref = await shiftRef(call, call.args[0], 'start')
  const checked = await checkBrief(ports, ref, timeOption(call, 'at') ?? ports.clock.now())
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

export const planHandler: Handler = async (call) => {
  const ports = await call.ports()
  const ref = await shiftRef(call, call.args[0], 'start')
  const mind = ports.mind(ref.mind, ref.config)
  const now = timeOption(call, 'at') ?? ports.clock.now()
  const { brief, errors } = await readBrief(mind, ref.brief, now)
  if (!brief) throw new Failure('bad-brief', describeProblems(relative(process.cwd(), ref.brief), errors), { errors })
  const outside = refuseWindow(brief, now)
  if (outside) ports.warn(`This is the plan for the brief's own hours: ${outside.reason}.`)
  const { plan } = await preview(ports, ref, brief, await mind.config())
  const tasks = plan.map(({ task: _task, ...entry }) => entry)
  return { json: { slot: ref.slot, inForce: !outside, tasks }, text: planView(plan) }
}
