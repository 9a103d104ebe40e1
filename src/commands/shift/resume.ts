import { join } from 'node:path'
import { reachContext } from '../hosts/roster.js'
import { actorOf, type Ports } from '../ports.js'
import type { ShiftContext, ShiftRef } from './context.js'
import { openShifts } from './stop.js'

async function lift({ ports, journal }: ShiftContext): Promise<boolean> {
  const events = await journal.transact(actorOf(ports, 'person'), (shift) => {
    const isHeld = shift.stop || [...shift.hosts.values()].some(({ pauses }) => pauses.size > 0)
    return isHeld && !shift.closed ? [{ type: 'shift.resumed', data: {} }] : []
  })
  return events.length > 0
}

/** Lifts whatever holds a shift: its STOP, the home's, and the pauses of its agents. Returns whether there was any. */
export async function resume(ports: Ports, ref: ShiftRef): Promise<boolean> {
  const file = await ports.home.stopFile(ref.slot)
  await ports.home.removeStop(ref.slot)
  if (file === 'home-file') {
    await resumeAll(ports)
    ports.warn(`Removed ${join(ports.home.path, 'STOP')}, which stopped everything in this home.`)
  }
  const context = await reachContext(ports, ref)
  const held = (await context?.journal.state())?.stop
  if (held && held.by !== 'command' && held.host !== ports.host)
    ports.warn(`A STOP file on ${held.host} stopped this shift. Remove it, or that host's next tick stops it again.`)
  return (context !== undefined && (await lift(context))) || file !== undefined
}

/** Lifts the home's STOP. A shift that was stopped on its own stays so. */
export async function resumeAll(ports: Ports): Promise<boolean> {
  const wasStopped = (await ports.home.stopFile()) !== undefined
  await ports.home.removeStop()
  for (const context of await openShifts(ports)) {
    const { stop } = await context.journal.state()
    const isOwnStop = !context.claim.shared || (stop?.by === 'home-file' && stop.host === ports.host)
    if (wasStopped && isOwnStop && !(await ports.home.stopFile(context.claim.slot))) await lift(context)
  }
  return wasStopped
}
