import { agendaOf } from '../../projections/digest/agenda.js'
import { digestOf } from '../../projections/digest/markdown.js'
import type { Handler } from '../command.js'
import { shiftSource } from '../find/ledger.js'

export const handler: Handler = async (call) => {
  const shift = await (await shiftSource(call, call.args[0])).journal.state()
  const digest = digestOf(shift)
  return { json: { slot: shift.slot, digest, agenda: agendaOf(shift) }, text: digest }
}
