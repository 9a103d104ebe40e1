import { propagate, refresh } from '../../commands/close-out/refresh.js'
import type { Handle } from '../../commands/handle.js'
import { reachHandle } from '../../commands/hosts/roster.js'
import { recordMinutes, recordMinutesElsewhere } from '../../commands/review/record-minutes.js'
import { minutesOf } from '../../documents/numbers.js'
import { agendaOf } from '../../projections/digest/agenda.js'
import type { Shift } from '../../projections/shift/state.js'
import { statusOf } from '../../projections/status.js'
import { oneLine } from '../../projections/text.js'
import type { Call, Handler, Reply } from '../command.js'
import { openDialogue } from '../dialogue.js'
import { shiftHandle, shiftRef } from '../find/shift.js'
import { readOption } from '../options.js'
import { outcomeReply } from '../output.js'
import { requirePerson } from '../person.js'
import { walk } from '../review/walk.js'
import { paint, wrapped } from '../views/layout.js'
import { statusView } from '../views/status.js'

async function record(call: Call, minutes: number): Promise<Reply> {
  const [world, ref] = [await call.world(), await shiftRef(call, call.args[0])]
  const fields = { slot: ref.slot, minutes }
  if (call.args[0] && !(await reachHandle(world, ref)))
    return outcomeReply(await recordMinutesElsewhere(world, ref, minutes), fields)
  const handle = await shiftHandle(call, call.args[0])
  await refresh(handle)
  const outcome = await recordMinutes(handle, minutes)
  const ok = !(await handle.journal.state()).commitFailure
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

async function converse(call: Call, handle: Handle): Promise<Reply> {
  await refresh(handle)
  const dialogue = openDialogue(call.options.json ? process.stderr : process.stdout)
  const before = await handle.journal.state()
  const { news } = before
  dialogue.show([statusView(statusOf(before), dialogue.width)])
  const refused = await walk(handle, dialogue).finally(dialogue.close)
  const shift = await handle.journal.state()
  if (shift.news > Math.max(news, shift.committed?.head.seq ?? 0)) await propagate(handle)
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

export const handler: Handler = async (call) => {
  requirePerson('review a shift')
  const minutes = readOption(call, 'minutes', 'a number, such as 12', minutesOf)
  return minutes === undefined ? converse(call, await shiftHandle(call, call.args[0])) : record(call, minutes)
}
