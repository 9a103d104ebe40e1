import { judgePush } from '../../commands/review/verdicts.js'
import type { ShiftContext } from '../../commands/shift/context.js'
import { quoted } from '../../documents/spelling.js'
import { Failure } from '../../failure.js'
import type { Push } from '../../projections/shift/state.js'
import { oneLine } from '../../text/printable.js'
import type { Handler } from '../command.js'
import { requirePerson } from '../dialogue.js'
import { shiftContext } from '../find/shift.js'
import { outcomeReply } from '../output.js'
import { columns } from '../views/layout.js'

/** An alert's number is its place among all that were raised, which no later event changes. */
async function sentPushes({ journal }: ShiftContext): Promise<(Push & { number: number })[]> {
  const raised = [...(await journal.state()).pushes.values()]
  return raised.map((push, index) => ({ ...push, number: index + 1 })).filter(({ state }) => state === 'sent')
}

export const list: Handler = async (call) => {
  const context = await shiftContext(call)
  const { slot } = context.claim
  const pushes = (await sentPushes(context)).map(({ number, cause, class: kind, task, text, judged }) => ({
    number,
    cause,
    class: kind,
    task,
    text,
    needed: judged?.needed ?? null,
  }))
  const verdictOf = (needed: boolean | null) => (needed === null ? 'not judged' : needed ? 'needed' : 'unneeded')
  const rows = pushes.map((push) => [String(push.number), verdictOf(push.needed), push.class, oneLine(push.text)])
  return { json: { slot, pushes }, text: columns(rows).join('\n') || `${oneLine(slot)} sent no alert.` }
}

function judging(needed: boolean): Handler {
  return async (call) => {
    requirePerson('judge an alert')
    const [written = ''] = call.args
    const context = await shiftContext(call)
    const { slot } = context.claim
    const push = (await sentPushes(context)).find(({ number, cause }) => [String(number), cause].includes(written))
    if (!push)
      throw new Failure('no-push', `${slot} sent no alert ${quoted(written)}. \`shiftledger alerts\` lists them.`)
    return outcomeReply(await judgePush(context, push.cause, needed), { slot, cause: push.cause, needed })
  }
}

export const needed = judging(true)
export const unneeded = judging(false)
