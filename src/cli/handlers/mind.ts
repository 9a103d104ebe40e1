import { printable } from '../../text/printable.js'
import type { Handler } from '../command.js'
import { isInsideAgent } from '../dialogue.js'
import { mindFor } from '../find/mind.js'
import { warn } from '../output.js'

export const handler: Handler = async (call) => {
  const mind = await mindFor(call)
  const unsynced = isInsideAgent() ? undefined : await mind.sync(true)
  if (unsynced) warn(unsynced)
  return { json: { ok: true, mind: mind.root }, text: printable(mind.root) }
}
