import { relative } from 'node:path'
import { newBrief } from '../../commands/plan/new-brief.js'
import { upcomingShifts } from '../../commands/shift/upcoming.js'
import { quoted } from '../../documents/spelling.js'
import { durationOf, timeOf } from '../../documents/time.js'
import { Failure } from '../../failure.js'
import { hour, second } from '../../limits.js'
import { printable } from '../../text/printable.js'
import { shellWord } from '../../text/shell.js'
import { isoTime, plural, shortTime } from '../../text/wording.js'
import type { Handler } from '../command.js'
import { mindToWriteIn } from '../find/mind.js'
import { countOption, listOption, textOption } from '../options.js'

const year = 366 * 24 * hour

function endOf(written: string, now: number): string {
  const span = durationOf(written)
  const read = span === undefined ? timeOf(written) : { time: isoTime(now + Math.min(span, 2 * year)) }
  if ('reason' in read) throw new Failure('usage', `--review-at ${read.reason} A duration such as 8h works too.`)
  const end = Date.parse(read.time)
  if (end > now && end <= now + year) return isoTime(Math.ceil(end / second) * second)
  throw new Failure(
    'usage',
    `--review-at must be within a year after now (${shortTime(isoTime(now))}), not ${quoted(written)}.`,
  )
}

export const handler: Handler = async (call) => {
  const ports = await call.ports()
  const reviewAt = endOf(textOption(call, 'reviewAt') ?? '8h', ports.clock.now())
  const mergeCap = countOption(call, 'mergeCap') ?? 0
  const mind = await mindToWriteIn(call)
  const request = { slot: call.args[0], tasks: listOption(call, 'task') ?? [], reviewAt, mergeCap }
  const { awaited, ...brief } = await newBrief(ports, mind, request)
  const { slot, file, tasks } = brief
  const ahead = (await upcomingShifts(ports, mind.root, null)).find((other) => other.slot !== slot)
  const shown = shellWord(relative(process.cwd(), file))
  const lines = [
    `Wrote ${shown}: ${plural(tasks.length, 'task')}, until ${shortTime(reviewAt)}, ${plural(mergeCap, 'unattended merge')}.`,
    ...(tasks.length === 0 ? ['Nothing will start until you name tasks in it, or set its backlog to fill-idle.'] : []),
    ...awaited.map((it) => `${it.id} is ready to go on from ${it.slot}: uncomment its line to name it.`),
    ...(ahead ? [`${ahead.slot} has not run yet either. If this brief replaces it, delete that one.`] : []),
    'Next, commit and push it with its tasks, so that the shift can move them. Then:',
    `  shiftledger brief check ${shown}`,
    `  shiftledger run ${shown}`,
  ]
  return { json: { ok: true, ...brief, reviewAt }, text: printable(lines.join('\n')) }
}
