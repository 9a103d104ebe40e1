import { diffOf } from '../../commands/review/diff-of.js'
import { taskIdOf } from '../../events/task.js'
import { proofPacketOf } from '../../projections/digest/proof-packet.js'
import type { Handler } from '../command.js'
import { taskHandle } from '../find/shift.js'
import { wrapped } from '../views/layout.js'
import { diffLines, plainText } from '../views/packet.js'

export const handler: Handler = async (call) => {
  const id = taskIdOf(call.args[0] ?? '')
  const handle = await taskHandle(call, id)
  const diffs = await diffOf(handle, id)
  const shift = await handle.journal.state()
  const task = shift.tasks.get(id)
  const packet = task ? proofPacketOf(shift, task) : ''
  return {
    json: { slot: shift.slot, task: id, packet, diffs },
    text: [wrapped(plainText(packet), process.stdout.columns || undefined), ...diffLines(diffs)].join('\n'),
  }
}
