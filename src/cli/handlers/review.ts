import { reachContext } from '../../commands/hosts/roster.js'
import { propagate, refresh } from '../../commands/merge/refresh.js'
import { reinstate } from '../../commands/review/reinstate.js'
import { recordMinutes, recordMinutesElsewhere } from '../../commands/review/verdicts.js'
import type { ShiftContext } from '../../commands/shift/context.js'
import { minutesOf } from '../../documents/numbers.js'
import { alternatives, quoted } from '../../documents/spelling.js'
import { ruleSchema } from '../../events/values.js'
import { Failure } from '../../failure.js'
import { agendaOf } from '../../projections/digest/agenda.js'
import type { Shift } from '../../projections/shift/state.js'
import { statusOf } from '../../projections/shift/status.js'
import { oneLine } from '../../text/printable.js'
import type { Call, Handler, Reply } from '../command.js'
import { openDialogue, requirePerson } from '../dialogue.js'
import { shiftContext, shiftRef } from '../find/shift.js'
import { readOption } from '../options.js'
import { outcomeReply } from '../output.js'
import { walk } from '../review/walk.js'
import { paint, wrapped } from '../views/layout.js'
import { statusView } from '../views/status.js'

async function record(call: Call, minutes: number): Promise<Reply> {
  const [ports, ref] = [await call.ports(), await shiftRef(call, call.args[0])]
  const fields = { slot: ref.slot, minutes }
  if (call.args[0] && !(await reachContext(ports, ref)))
    return outcomeReply(await recordMinutesElsewhere(ports, ref, minutes), fields)
  const context = await shiftContext(call, call.args[0])
  await refresh(context)
  const outcome = await recordMinutes(context, minutes)
  const ok = !(await context.journal.state()).commitFailure
  return { ...outcomeReply(outcome, { ...fields, ok }), exitCode: ok ? 0 : 1 }
}

function whatIsLeft(shift: Shift, width?: number): string[] {
  const left = agendaOf(shift).filter(({ next }) => next !== 'done')
  if (left.length === 0) return ['Nothing is left for you.']
  return [
    paint.bold('Left for you:'),
    ...left.flatMap(({ task, what, command }) => [
      wrapped(`  ${oneLine(task ? `${task}: ${what}` : what)}`, width),
      ...(command ? [`    ${paint.cyan(oneLine(command))}`] : []),
    ]),
  ]
}

async function converse(call: Call, context: ShiftContext): Promise<Reply> {
  await refresh(context)
  const dialogue = openDialogue(call.options.json ? process.stderr : process.stdout)
  const before = await context.journal.state()
  const { news } = before
  dialogue.show([statusView(statusOf(before), dialogue.width)])
  const refused = await walk(context, dialogue).finally(dialogue.close)
  const shift = await context.journal.state()
  if (shift.news > Math.max(news, shift.committed?.head.seq ?? 0)) await propagate(context)
  const finished = !dialogue.hasEnded()
  const stopped = finished ? [] : ['Stopped. What you did is kept, and `shiftledger review` goes on from there.']
  return {
    json: { ok: refused === 0, finished, minutes: shift.reviewMinutes, ...statusOf(shift) },
    text: ['', ...stopped.map((line) => wrapped(line, dialogue.width)), ...whatIsLeft(shift, dialogue.width)].join(
      '\n',
    ),
    exitCode: refused === 0 ? 0 : 1,
  }
}

export const reviewHandler: Handler = async (call) => {
  requirePerson('review a shift')
  const minutes = readOption(call, 'minutes', 'a number, such as 12', minutesOf)
  return minutes === undefined ? converse(call, await shiftContext(call, call.args[0])) : record(call, minutes)
}

export const reinstateHandler: Handler = async (call) => {
  requirePerson('reinstate a rule')
  const [written = ''] = call.args
  const rule = ruleSchema.safeParse(written.toLowerCase()).data
  if (!rule) throw new Failure('usage', `A rule is ${alternatives(ruleSchema.options)}, not ${quoted(written)}.`)
  return outcomeReply(await reinstate(await shiftContext(call), rule), { rule })
}
