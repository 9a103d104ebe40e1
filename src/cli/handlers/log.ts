import type { StoredEvent } from '../../events/vocabulary.js'
import { describeEvent } from '../../projections/explain/describe.js'
import { oneLine } from '../../projections/text.js'
import { follow } from '../../store/follow.js'
import type { Handler } from '../command.js'
import { shiftSource } from '../find/ledger.js'
import { countOption } from '../options.js'
import { printed, printPaced } from '../output.js'
import { interruption } from '../signals.js'
import { paint } from '../views/layout.js'

function lineOf(event: StoredEvent): string {
  const place = paint.dim(`${String(event.seq).padStart(5)}  ${event.at.slice(0, 19)}Z`)
  return `${place}  ${oneLine(event.type).padEnd(16)}  ${describeEvent(event)}`
}

export const handler: Handler = async (call) => {
  const { log } = (await shiftSource(call, call.args[0])).journal
  const after = countOption(call, 'after') ?? 0
  const show = call.options.json ? JSON.stringify : lineOf
  for await (const event of call.options.follow ? follow(log, after, interruption()) : log.read({ after })) {
    if (!(await printPaced(show(event)))) break
  }
  return printed
}
