import type { Check } from '../../commands/doctor/check.js'
import { doctor } from '../../commands/doctor/doctor.js'
import type { ShiftRef } from '../../commands/shift/context.js'
import { upcomingShifts } from '../../commands/shift/upcoming.js'
import { plural } from '../../text/wording.js'
import type { Call, Handler } from '../command.js'
import { requirePerson } from '../dialogue.js'
import { mindRef } from '../find/mind.js'
import { openClaim, shiftRef } from '../find/shift.js'
import { interruption } from '../signals.js'
import { checkRows } from '../views/checks.js'
import { columns, paint } from '../views/layout.js'

function verdictOf(checks: Check[]): string {
  const count = (wanted: Check['status']): number => checks.filter(({ status }) => status === wanted).length
  if (count('failed') > 0) return `${paint.red('Not ready')}: ${plural(count('failed'), 'check')} failed.`
  return `${paint.green('Ready')}${count('warning') > 0 ? `, with ${plural(count('warning'), 'warning')}` : ''}.`
}

/** The Mind, and its shift that is named, open or due next. Unlike other commands, this one does without a shift. */
async function subjectOf(call: Call): Promise<Pick<ShiftRef, 'mind' | 'config'> & { ref?: ShiftRef }> {
  const named = call.args[0] === undefined ? undefined : await shiftRef(call, call.args[0])
  if (named) return { ...named, ref: named }
  const [ports, { mind, config }] = [await call.ports(), await mindRef(call)]
  const open = await openClaim(call, mind)
  return open ? { ...open, ref: open } : { mind, config, ref: (await upcomingShifts(ports, mind, config))[0] }
}

export const handler: Handler = async (call) => {
  const live = call.options.live === true
  if (live) requirePerson('start agents')
  const ports = await call.ports()
  const { mind, config, ref } = await subjectOf(call)
  const options = { trialPush: call.options.trialPush === true, live, signal: interruption() }
  if (live) ports.warn('Each agent is given one tiny task. That spends tokens, and may take some minutes.')
  const checkup = await doctor(ports, ports.mind(mind, config), ref, options)
  const text = [...columns(checkup.checks.flatMap(checkRows)), '', verdictOf(checkup.checks)].join('\n')
  return { json: checkup, text, exitCode: checkup.ok ? 0 : 1 }
}
