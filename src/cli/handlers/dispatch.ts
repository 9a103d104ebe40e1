import { keepAwake } from '../../adapters/keep-awake.js'
import { dispatch, hasRunningShift } from '../../commands/dispatch.js'
import { registeredMinds } from '../../commands/registry.js'
import { minute } from '../../limits.js'
import { plural, printable } from '../../projections/text.js'
import type { Handler } from '../command.js'
import { ignoreOptions } from '../options.js'
import { requirePerson } from '../person.js'

/** Between passes a shift may have no process at all, so each pass holds off sleep until well after the next. */
const awakeAfterPass = 3 * minute

export const handler: Handler = async (call) => {
  requirePerson('dispatch')
  ignoreOptions(call, ['mind', 'config'], 'a pass covers every registered Mind, each under its own configuration')
  const world = await call.world()
  const pass = await dispatch(world)
  const hold = (await hasRunningShift(world, pass)) && (await keepAwake(awakeAfterPass))
  if (hold && 'warning' in hold) world.warn(hold.warning)
  const { size } = await registeredMinds(world)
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
