import { replay } from '../../commands/evidence.js'
import type { StoredEvent } from '../../events/vocabulary.js'
import { statusOf } from '../../projections/status.js'
import type { Call, Handler } from '../command.js'
import { shiftSource } from '../find/ledger.js'
import { textOption, timeOption } from '../options.js'
import { statusView } from '../views/status.js'

function boundOf(call: Call): (event: StoredEvent) => boolean {
  const until = textOption(call, 'until')
  if (until === undefined) return () => true
  if (/^\d+$/.test(until)) return ({ seq }) => seq <= Number(until)
  const time = Number(timeOption(call, 'until'))
  return ({ at }) => Date.parse(at) <= time
}

export const handler: Handler = async (call) => {
  const isWithin = boundOf(call)
  const shift = await replay((await shiftSource(call, call.args[0])).journal.log, isWithin)
  const status = statusOf(shift)
  const text =
    shift.head.seq === 0
      ? 'Nothing had happened by then.'
      : `After event ${shift.head.seq}, at ${shift.at}:\n${statusView(status)}`
  return { json: status, text }
}
