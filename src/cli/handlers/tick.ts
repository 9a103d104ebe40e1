import { keepAwake } from '../../adapters/keep-awake.js'
import { registeredMinds } from '../../commands/registry.js'
import { stopped, tick } from '../../commands/shift/tick.js'
import { dispatch, hasRunningShift } from '../../commands/shift/timer.js'
import { hasCode } from '../../failure.js'
import { minute } from '../../limits.js'
import { printable } from '../../text/printable.js'
import { plural } from '../../text/wording.js'
import type { Handler } from '../command.js'
import { requirePerson } from '../dialogue.js'
import { shiftRef } from '../find/shift.js'
import { ignoreOptions } from '../options.js'

/** A brief outside its hours is only idle. Any other that cannot open is refused. */
const outsideHours = new Set([undefined, 'not-yet', 'expired'])

export const tickHandler: Handler = async (call) => {
  const ports = await call.ports()
  const ref = await shiftRef(call, call.args[0], 'start').catch(async (error) => {
    // The home's STOP comes before the Mind, which may be gone or have no brief.
    if (!hasCode(error, 'no-mind', 'no-shift') || !(await ports.home.stopFile())) throw error
  })
  if (!ref) return { json: { slot: null, ...stopped }, text: `stopped: ${stopped.reason}` }
  const result = await tick(ports, ref)
  const isRefused = !outsideHours.has(result.refusal?.code)
  const text = printable(`${ref.slot}: ${isRefused ? 'refused' : result.action}: ${result.reason}`)
  return { json: { slot: ref.slot, ...result }, text, exitCode: isRefused ? 1 : 0 }
}

/** Between passes a shift may have no process at all, so each pass holds off sleep until well after the next. */
const awakeAfterPass = 3 * minute

export const dispatchHandler: Handler = async (call) => {
  requirePerson('dispatch')
  ignoreOptions(call, ['mind', 'config'], 'a pass covers every registered Mind, each under its own configuration')
  const ports = await call.ports()
  const pass = await dispatch(ports)
  const hold = (await hasRunningShift(ports, pass)) && (await keepAwake(awakeAfterPass))
  if (hold && 'warning' in hold) ports.warn(hold.warning)
  const { size } = await registeredMinds(ports)
  const place = (mind: string): string => (size > 1 ? `${mind}: ` : '')
  const lines = [
    ...(pass.stopped ? ['The home’s STOP is in force, so nothing starts. `shiftledger resume --all` lifts it.'] : []),
    ...pass.shifts.map(({ mind, slot, action, reason }) => `${place(mind)}shift ${slot}: ${action}: ${reason}`),
    ...pass.automations.map(
      ({ mind, slug, action, reason }) => `${place(mind)}automation ${slug}: ${action}: ${reason}`,
    ),
    ...pass.failures.map(({ mind, error }) => `${mind}: failed: ${error}`),
  ]
  const idle =
    size === 0
      ? 'No Mind is registered. `shiftledger init` or `shiftledger timer install` registers one.'
      : `Nothing is due in ${plural(size, 'Mind')}.`
  return { json: pass, text: printable(lines.join('\n') || idle), exitCode: pass.ok ? 0 : 1 }
}
