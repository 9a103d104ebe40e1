import { stopped, tick } from '../../commands/tick/tick.js'
import { hasCode } from '../../failure.js'
import { printable } from '../../projections/text.js'
import type { Handler } from '../command.js'
import { shiftRef } from '../find/shift.js'

/** A brief outside its hours is only idle. Any other that cannot open is refused. */
const outsideHours = new Set([undefined, 'not-yet', 'expired'])

export const handler: Handler = async (call) => {
  const world = await call.world()
  const ref = await shiftRef(call, call.args[0], 'start').catch(async (error) => {
    // The home's STOP comes before the Mind, which may be gone or have no brief.
    if (!hasCode(error, 'no-mind', 'no-shift') || !(await world.home.stopFile())) throw error
  })
  if (!ref) return { json: { slot: null, ...stopped }, text: `stopped: ${stopped.reason}` }
  const result = await tick(world, ref)
  const isRefused = !outsideHours.has(result.refusal?.code)
  const text = printable(`${ref.slot}: ${isRefused ? 'refused' : result.action}: ${result.reason}`)
  return { json: { slot: ref.slot, ...result }, text, exitCode: isRefused ? 1 : 0 }
}
