import { messageOf } from '../../failure.js'
import { briefRound } from '../briefing/round.js'
import type { Handler } from '../command.js'
import { isInsideAgent } from '../person.js'

export const handler: Handler = async (call) => {
  if (isInsideAgent()) return { json: { shown: false, signals: [] }, text: '' }
  const world = await call.world()
  const { text, json, errors } = await briefRound(world, call.options, false)
  if (!json.shown && errors.length > 0) throw errors[0]
  for (const error of errors) world.warn(messageOf(error))
  return { json, text: text || (call.options.force ? 'Nothing is waiting.' : ''), exitCode: errors.length > 0 ? 1 : 0 }
}
