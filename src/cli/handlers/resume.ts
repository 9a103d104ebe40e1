import { resume, resumeAll } from '../../commands/shift/resume.js'
import { printable } from '../../projections/text.js'
import type { Handler } from '../command.js'
import { isForAll, shiftRef } from '../find/shift.js'
import { requirePerson } from '../person.js'

export const handler: Handler = async (call) => {
  requirePerson('resume')
  const world = await call.world()
  const ref = isForAll(call) ? undefined : await shiftRef(call, call.args[0], 'start')
  const resumed = await (ref ? resume(world, ref) : resumeAll(world))
  const name = ref?.slot ?? 'the home'
  const text = resumed
    ? `Resumed ${name}. The next \`run\` or tick goes on with it.`
    : `Nothing to lift: ${name} is not stopped.`
  return { json: { ok: true, slot: ref?.slot ?? null, resumed }, text: printable(text) }
}
