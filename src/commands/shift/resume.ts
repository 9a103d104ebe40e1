import { join } from 'node:path'
import type { Handle, ShiftRef } from '../handle.js'
import { reachHandle } from '../hosts/roster.js'
import { actorOf, type World } from '../world.js'
import { openShifts } from './stop.js'

async function lift({ world, journal }: Handle): Promise<boolean> {
  const events = await journal.transact(actorOf(world, 'person'), (shift) => {
    const isHeld = shift.stop || [...shift.hosts.values()].some(({ pauses }) => pauses.size > 0)
    return isHeld && !shift.closed ? [{ type: 'shift.resumed', data: {} }] : []
  })
  return events.length > 0
}

/** Lifts whatever holds a shift: its STOP, the home's, and the pauses of its agents. Returns whether there was any. */
export async function resume(world: World, ref: ShiftRef): Promise<boolean> {
  const file = await world.home.stopFile(ref.slot)
  await world.home.removeStop(ref.slot)
  if (file === 'home-file') {
    await resumeAll(world)
    world.warn(`Removed ${join(world.home.path, 'STOP')}, which stopped everything in this home.`)
  }
  const handle = await reachHandle(world, ref)
  const held = (await handle?.journal.state())?.stop
  if (held && held.by !== 'command' && held.host !== world.host)
    world.warn(`A STOP file on ${held.host} stopped this shift. Remove it, or that host's next tick stops it again.`)
  return (handle !== undefined && (await lift(handle))) || file !== undefined
}

/** Lifts the home's STOP. A shift that was stopped on its own stays so. */
export async function resumeAll(world: World): Promise<boolean> {
  const wasStopped = (await world.home.stopFile()) !== undefined
  await world.home.removeStop()
  for (const handle of await openShifts(world)) {
    const { stop } = await handle.journal.state()
    const isOwnStop = !handle.claim.shared || (stop?.by === 'home-file' && stop.host === world.host)
    if (wasStopped && isOwnStop && !(await world.home.stopFile(handle.claim.slot))) await lift(handle)
  }
  return wasStopped
}
