import type { Refusal } from '../../events/refusals.js'
import { refuseWindow } from '../../rules/grant.js'
import { findHandle, type ShiftRef } from '../handle.js'
import { readBrief, requireUsableSlot } from '../shift/read-brief.js'
import type { TickResult } from '../shift/turn.js'
import type { World } from '../world.js'

export interface Tick extends TickResult {
  /** Why the brief did not open a shift. */
  refusal?: Refusal
}

export const stopped: TickResult = { action: 'stopped', reason: 'a STOP is in force', spawned: [] }
export const closed: TickResult = { action: 'idle', reason: 'the shift is closed', spawned: [] }

export function unopened(refusal: Refusal): Tick {
  return { action: 'idle', reason: refusal.reason, spawned: [], refusal }
}

/** The tick of a shift that has closed, or cannot open yet. It stands apart so that it can run without the watcher's code. */
export async function idleTick(world: World, ref: ShiftRef): Promise<Tick | undefined> {
  const known = await findHandle(world, ref)
  if (known) return known.claim.open ? undefined : closed
  if (await world.home.stopFile(ref.slot)) return stopped
  requireUsableSlot(ref)
  const now = world.clock.now()
  const { brief } = await readBrief(world.mind(ref.mind, ref.config), ref.brief, now)
  const outside = brief && refuseWindow(brief, now)
  return outside?.code === 'not-yet' ? unopened(outside) : undefined
}
