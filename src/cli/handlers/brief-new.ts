import { relative } from 'node:path'
import { hasOwnBranch } from '../../adapters/mind/own-branch.js'
import { newBrief } from '../../commands/plan/new-brief.js'
import { upcomingShifts } from '../../commands/shift/upcoming.js'
import { hour, second } from '../../limits.js'
import { printable } from '../../text/printable.js'
import { shellWord } from '../../text/shell.js'
import { isoTime, plural, shortTime } from '../../text/wording.js'
import type { Handler } from '../command.js'
import { mindToWriteIn } from '../find/mind.js'
import { countOption, endOption, listOption } from '../options.js'

export const handler: Handler = async (call) => {
  const ports = await call.ports()
  const now = ports.clock.now()
  const reviewAt = endOption(call, 'reviewAt', now) ?? isoTime(Math.ceil(now / second) * second + 8 * hour)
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
    hasOwnBranch(mind.root)
      ? 'Next:'
      : 'Next, commit and push it with its tasks, so that the shift can move them. Then:',
    `  shiftledger brief check ${shown}`,
    `  shiftledger run ${shown}`,
  ]
  return { json: { ok: true, ...brief, reviewAt }, text: printable(lines.join('\n')) }
}
