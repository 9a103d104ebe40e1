import { actorOf } from '../../commands/world.js'
import type { Handler } from '../command.js'
import { shiftHandle } from '../find/shift.js'
import { countOption, textOption } from '../options.js'
import { requirePerson } from '../person.js'

export const handler: Handler = async (call) => {
  if (textOption(call, 'actor') === undefined) requirePerson('add a note without --actor')
  const { world, journal } = await shiftHandle(call, call.args[1])
  const data = { text: world.mask(call.args[0] ?? '') }
  const actor = textOption(call, 'actor') ?? actorOf(world, 'person')
  // Caught up first, so that the writer resumes from the snapshot and does not read the whole ledger.
  await journal.state()
  const [event] = await journal.log.append([{ type: 'note.added', actor, data, id: textOption(call, 'id') }], {
    expect: countOption(call, 'expect'),
  })
  return { json: event, text: `Noted, as event ${event?.seq}.` }
}
