import { join, relative } from 'node:path'
import { createFile } from '../../adapters/scaffold.js'
import { registryOf } from '../../commands/registry.js'
import { earlierWork } from '../../commands/shift/history.js'
import { upcomingShifts } from '../../commands/shift/upcoming.js'
import { durationOf } from '../../documents/duration.js'
import { nearest, quoted } from '../../documents/spelling.js'
import { briefTemplate, slotAfter } from '../../documents/templates/brief.js'
import { timeOf } from '../../documents/time.js'
import { taskIdOf } from '../../events/task.js'
import { Failure } from '../../failure.js'
import { hour, minute, second } from '../../limits.js'
import { isoTime, plural, printable, shellWord, shortTime } from '../../projections/text.js'
import type { Handler } from '../command.js'
import { mindToWriteIn } from '../find/mind.js'
import { countOption, textOption } from '../options.js'

const offeredDrafts = 10
const year = 366 * 24 * hour

export const handler: Handler = async (call) => {
  const world = await call.world()
  const now = world.clock.now()
  const dispatched = isoTime(now - (now % minute))
  const reviewAt = endOf(textOption(call, 'until') ?? '8h', now)
  const mergeCap = countOption(call, 'mergeCap') ?? 0
  const mind = await mindToWriteIn(call)
  const shelf = await mind.shelf(await mind.config())
  // A draft that was never committed stays behind when its task moves, so one id can have two files.
  const paths = new Map(shelf.tasks.map(({ id, path }) => [id, path]))
  const tasks = namedTasks(textOption(call, 'task') ?? '', paths)
  const open = [...paths].filter(([id]) => !shelf.complete.has(id)).map(([, path]) => path)
  const { claims } = await registryOf(world).state()
  const slot = call.args[0] === undefined ? freeSlot(await mind.slots(), claims, now) : slotNamed(call.args[0], claims)
  const earlier = await earlierWork(world, { mind: mind.root, slot })
  const awaited = [...paths].filter(([id, path]) => earlier.get(id)?.awaited && !tasks.includes(path))
  const [ahead] = await upcomingShifts(world, mind.root, null)
  const drafts = tasks.length === 0 ? open.slice(0, offeredDrafts) : []
  const candidates = [...new Set([...awaited.map(([, path]) => path), ...drafts])]
  const path = `batches/${slot}.md`
  const file = join(mind.root, path)
  if (!(await createFile(file, briefTemplate({ slot, dispatched, reviewAt, tasks, candidates, mergeCap })))) {
    throw new Failure('exists', `${path} exists already. Edit it, or leave out the slot to get a free one.`)
  }
  const shown = shellWord(relative(process.cwd(), file))
  const lines = [
    `Wrote ${shown}: ${plural(tasks.length, 'task')}, until ${shortTime(reviewAt)}, ${plural(mergeCap, 'unattended merge')}.`,
    ...(tasks.length === 0 ? ['Nothing will start until you name tasks in it, or set its backlog to fill-idle.'] : []),
    ...awaited.map(([id]) => `${id} is ready to go on from ${earlier.get(id)?.slot}: uncomment its line to name it.`),
    ...(ahead ? [`${ahead.slot} has not run yet either. If this brief replaces it, delete that one.`] : []),
    'Next, commit and push it with its tasks, so that the shift can move them. Then:',
    `  shiftledger brief check ${shown}`,
    `  shiftledger run ${shown}`,
  ]
  return { json: { ok: true, slot, path, file, dispatched, reviewAt, tasks }, text: printable(lines.join('\n')) }
}

function endOf(until: string, now: number): string {
  const span = durationOf(until)
  const read = span === undefined ? timeOf(until) : { time: isoTime(now + Math.min(span, 2 * year)) }
  if ('reason' in read) throw new Failure('usage', `--until ${read.reason} A duration such as 8h works too.`)
  const end = Date.parse(read.time)
  if (end > now && end <= now + year) return isoTime(Math.ceil(end / second) * second)
  throw new Failure(
    'usage',
    `--until must be within a year after now (${shortTime(isoTime(now))}), not ${quoted(until)}.`,
  )
}

function namedTasks(written: string, paths: Map<string, string>): string[] {
  const ids = new Set(written.split(',').map((name) => taskIdOf(name.trim())))
  ids.delete('')
  return [...ids].map((id) => {
    const path = paths.get(id)
    if (path !== undefined) return path
    const meant = nearest(id, [...paths.keys()])
    const mend = meant ? `Did you mean ${meant}?` : 'Write it first, with `shiftledger task new`.'
    throw new Failure('no-task', `There is no task ${quoted(id)} in draft/ or active/. ${mend}`)
  })
}

/** A home holds each slot once, whichever Mind it came from. */
function freeSlot(slots: string[], claimed: ReadonlyMap<string, unknown>, now: number): string {
  let slot = slotAfter(slots.at(-1), now)
  while (claimed.has(slot)) slot = slotAfter(slot, now)
  return slot
}

function slotNamed(written: string, claimed: ReadonlyMap<string, unknown>): string {
  const slot = written.replace(/^batches\//, '').replace(/\.md$/, '')
  if (!/^[A-Za-z0-9][\w.-]{0,79}$/.test(slot)) {
    throw new Failure(
      'usage',
      `A slot is letters, digits, dots and dashes, such as 2026-11-04-am, not ${quoted(written)}.`,
    )
  }
  if (!claimed.has(slot)) return slot
  throw new Failure('slot-taken', `This home has run a shift named ${slot}. Leave out the slot to get a free one.`)
}
