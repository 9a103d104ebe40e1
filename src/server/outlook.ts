import { findHandle, type Handle, handlesOf, type ShiftRef } from '../commands/handle.js'
import { readBrief, recordPath, shownPath } from '../commands/shift/read-brief.js'
import { upcomingShifts } from '../commands/shift/upcoming.js'
import type { World } from '../commands/world.js'
import { describeProblems } from '../documents/problem.js'
import type { Brief } from '../events/brief.js'
import type { MindSubject } from './sources.js'

/** What a Mind has for a driver to do. */
interface Outlook {
  open: Handle | undefined
  /** The named brief first, then the soonest due. */
  upcoming: (ShiftRef & { grant: Brief })[]
  /** The named brief, or else the latest, when it cannot be read. Older records are history, whatever they hold. */
  unsound: { slot: string; reason: string }[]
}

async function newest(world: World, { mind, config, named }: MindSubject): Promise<ShiftRef | undefined> {
  const slot = named ? undefined : (await world.mind(mind, config).slots()).at(-1)
  const ref = slot === undefined ? named : { slot, mind, config, brief: recordPath(slot) }
  return ref && (await findHandle(world, ref).catch(() => undefined)) === undefined ? ref : undefined
}

export async function outlookOf(world: World, subject: MindSubject): Promise<Outlook> {
  const { mind, config, named } = subject
  const open = (await handlesOf(world, mind, 1)).find(({ claim }) => claim.open)
  const upcoming = await upcomingShifts(world, mind, config)
  const ref = await newest(world, subject)
  if (!ref) return { open, upcoming, unsound: [] }
  const { brief, errors } = await readBrief(world.mind(mind, config), ref.brief, world.clock.now())
  if (!brief) {
    const reason = describeProblems(shownPath(mind, ref.brief), errors)
    return { open, upcoming, unsound: [{ slot: ref.slot, reason }] }
  }
  const others = upcoming.filter(({ slot }) => slot !== named?.slot)
  return { open, upcoming: named ? [{ ...named, grant: brief }, ...others] : upcoming, unsound: [] }
}
