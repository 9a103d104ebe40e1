import { reinstate } from '../../commands/review/reinstate.js'
import { alternatives, quoted } from '../../documents/spelling.js'
import { ruleSchema } from '../../events/values.js'
import { Failure } from '../../failure.js'
import type { Handler } from '../command.js'
import { shiftHandle } from '../find/shift.js'
import { outcomeReply } from '../output.js'
import { requirePerson } from '../person.js'

export const handler: Handler = async (call) => {
  requirePerson('reinstate a rule')
  const [written = ''] = call.args
  const rule = ruleSchema.safeParse(written.toLowerCase()).data
  if (!rule) throw new Failure('usage', `A rule is ${alternatives(ruleSchema.options)}, not ${quoted(written)}.`)
  return outcomeReply(await reinstate(await shiftHandle(call), rule), { rule })
}
