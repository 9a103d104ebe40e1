import { readBrief, recordPath, shownPath } from '../commands/plan/read-brief.js'
import type { Ports } from '../commands/ports.js'
import { contextsOf, findContext, type ShiftContext, type ShiftRef } from '../commands/shift/context.js'
import { upcomingShifts } from '../commands/shift/upcoming.js'
import { describeProblems } from '../documents/problem.js'
import type { Brief } from '../events/brief.js'
import type { MindSubject } from './sources.js'

/** What a Mind has for a driver to do. */
interface Schedule {
  open: ShiftContext | undefined
  /** The named brief first, then the soonest due. */
  upcoming: (ShiftRef & { grant: Brief })[]
  /** The named brief, or else the latest, when it cannot be read. Older records are history, whatever they hold. */
  unsound: { slot: string; reason: string }[]
}

async function newest(ports: Ports, { mind, config, named }: MindSubject): Promise<ShiftRef | undefined> {
  const slot = named ? undefined : (await ports.mind(mind, config).slots()).at(-1)
  const ref = slot === undefined ? named : { slot, mind, config, brief: recordPath(slot) }
  return ref && (await findContext(ports, ref).catch(() => undefined)) === undefined ? ref : undefined
}

export async function scheduleOf(ports: Ports, subject: MindSubject): Promise<Schedule> {
  const { mind, config, named } = subject
  const open = (await contextsOf(ports, mind, 1)).find(({ claim }) => claim.open)
  const upcoming = await upcomingShifts(ports, mind, config)
  const ref = await newest(ports, subject)
  if (!ref) return { open, upcoming, unsound: [] }
  const { brief, errors } = await readBrief(ports.mind(mind, config), ref.brief, ports.clock.now())
  if (!brief) {
    const reason = describeProblems(shownPath(mind, ref.brief), errors)
    return { open, upcoming, unsound: [{ slot: ref.slot, reason }] }
  }
  const others = upcoming.filter(({ slot }) => slot !== named?.slot)
  return { open, upcoming: named ? [{ ...named, grant: brief }, ...others] : upcoming, unsound: [] }
}
