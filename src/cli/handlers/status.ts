import { statusNow } from '../../commands/shift/status.js'
import type { Handler } from '../command.js'
import { shiftSource } from '../find/ledger.js'
import { shiftHandle } from '../find/shift.js'
import { statusView } from '../views/status.js'

export const handler: Handler = async (call) => {
  if (call.options.refresh) {
    const { refresh, refreshMind } = await import('../../commands/close-out/refresh.js')
    const handle = await shiftHandle(call, call.args[0])
    await (call.args[0] ? refresh(handle) : refreshMind(handle.world, handle.claim.mind))
  }
  const { journal, handle } = await shiftSource(call, call.args[0])
  const status = await statusNow(await journal.state(), handle)
  return { json: status, text: statusView(status) }
}
