import { close } from '../../commands/shift/close.js'
import { statusOf } from '../../projections/status.js'
import type { Handler } from '../command.js'
import { shiftHandle } from '../find/shift.js'
import { requirePerson } from '../person.js'
import { statusView } from '../views/status.js'

export const handler: Handler = async (call) => {
  requirePerson('close a shift')
  const handle = await shiftHandle(call, call.args[0])
  await close(handle, 'a person closed it')
  const shift = await handle.journal.state()
  if (shift.commitFailure) handle.world.warn(`The Mind was not written: ${shift.commitFailure.reason}`)
  const status = statusOf(shift)
  return { json: status, text: statusView(status), exitCode: shift.commitFailure ? 1 : 0 }
}
