import { reachContext, reachContexts } from '../../commands/hosts/roster.js'
import { propagate, refresh } from '../../commands/merge/refresh.js'
import { reviewQueue } from '../../commands/review/queue.js'
import { reinstate } from '../../commands/review/reinstate.js'
import { followInCheckout } from '../../commands/review/request.js'
import { recordMinutes, recordMinutesElsewhere } from '../../commands/review/verdicts.js'
import type { ShiftContext } from '../../commands/shift/context.js'
import { minutesOf } from '../../documents/numbers.js'
import { alternatives, quoted } from '../../documents/spelling.js'
import { ruleNames, ruleSchema } from '../../events/values.js'
import { Failure } from '../../failure.js'
import { agendaOf } from '../../projections/digest/agenda.js'
import { nextEvening } from '../../projections/review/commands.js'
import type { Shift } from '../../projections/shift/state.js'
import { statusOf } from '../../projections/shift/status.js'
import { needsDecision, type QueueItem } from '../../rules/review/queue.js'
import { oneLine } from '../../text/printable.js'
import type { Call, Handler, Reply } from '../command.js'
import { openDialogue, requirePerson } from '../dialogue.js'
import { shiftContext, shiftRef } from '../find/shift.js'
import { readOption } from '../options.js'
import { outcomeReply } from '../output.js'
import { type Sitting, walk } from '../review/walk.js'
import { paint, wrapped } from '../views/layout.js'
import { queueView, statusView } from '../views/status.js'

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

function whatIsLeft(shift: Shift, queue: QueueItem[], width?: number): string[] {
  const earlier = queue.filter((item) => item.slot !== shift.slot && needsDecision(item))
  const agenda = agendaOf(shift).filter(({ next, task }) => next !== 'done' && !earlier.some(({ id }) => id === task))
  const returned = agenda.flatMap(({ task, command }) => (command === nextEvening && task) || [])
  const tonight =
    returned.length > 0
      ? [wrapped(oneLine(`Tonight, \`${nextEvening}\` goes on with ${returned.join(', ')}.`), width)]
      : []
  const left = [
    ...agenda.filter(({ command }) => command !== nextEvening),
    ...earlier.map(({ id, what, command }) => ({ task: id, what, command })),
  ]
  if (left.length === 0) return ['Nothing is left for you.', ...tonight]
  return [
    paint.bold('Left for you:'),
    ...left.flatMap(({ task, what, command }) => [
      wrapped(`  ${oneLine(task ? `${task}: ${what}` : what)}`, width),
      ...(command ? [`    ${paint.cyan(oneLine(command))}`] : []),
    ]),
    ...tonight,
  ]
}

/** The person may have merged or reverted by hand, so each shift that has something in the queue is looked at first. */
async function openSitting(current: ShiftContext, named: string | undefined): Promise<Sitting> {
  const isCurrent = ({ claim }: ShiftContext): boolean => claim.slot === current.claim.slot
  const recent = (await reachContexts(current.ports, current.claim)).map((it) => (isCurrent(it) ? current : it))
  const contexts = recent.includes(current) ? recent : [current, ...recent]
  const slots = new Set((await reviewQueue(contexts, named)).map(({ slot }) => slot))
  for (const context of contexts) if (context === current || slots.has(context.claim.slot)) await refresh(context)
  return { current, contexts, queue: await reviewQueue(contexts, named) }
}

async function converse(call: Call, current: ShiftContext): Promise<Reply> {
  const named = call.args[0] ? current.claim.slot : undefined
  const sitting = await openSitting(current, named)
  const dialogue = openDialogue(call.options.json ? process.stderr : process.stdout)
  const newsBefore = new Map(sitting.contexts.map((context) => [context, context.journal.lastKnown().news]))
  dialogue.show([statusView(statusOf(await current.journal.state()), dialogue.width)])
  dialogue.show(queueView(sitting.queue, current.claim.slot, dialogue.width))
  const refused = await walk(sitting, dialogue).finally(dialogue.close)
  const finished = !dialogue.hasEnded()
  const notes = finished ? [] : ['Stopped. What you did is kept, and `shiftledger review` goes on from there.']
  for (const [context, before] of newsBefore) {
    const { news, committed } = await context.journal.state()
    if (news > Math.max(before, committed?.head.seq ?? 0))
      notes.push(...(await followInCheckout(context, await propagate(context))))
  }
  const queue = await reviewQueue(sitting.contexts, named)
  const shift = await current.journal.state()
  return {
    json: { ok: refused === 0, finished, minutes: shift.reviewMinutes, ...statusOf(shift), queue },
    text: ['', ...notes.map((line) => wrapped(line, dialogue.width)), ...whatIsLeft(shift, queue, dialogue.width)].join(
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
  const rule = ruleSchema.options.find((it) => [it, ruleNames[it]].includes(written.toLowerCase()))
  if (!rule) throw new Failure('usage', `A rule is ${alternatives(Object.values(ruleNames))}, not ${quoted(written)}.`)
  return outcomeReply(await reinstate(await shiftContext(call), rule), { rule })
}
