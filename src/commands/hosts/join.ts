import { isDeepStrictEqual } from 'node:util'
import type { Brief } from '../../events/brief.js'
import type { Refusal } from '../../events/refusals.js'
import { refusal } from '../../events/refusals.js'
import type { Handle, ShiftRef } from '../handle.js'
import { refuseRival } from '../shift/clearance.js'
import { close } from '../shift/close.js'
import type { World } from '../world.js'
import { shareRevocations } from './revocations.js'
import { type Membership, reachHandles, reserveSlot, slotsOf } from './roster.js'

/** Closes what has expired on any host, and learns what was revoked there. */
async function clearOtherHosts(world: World, ref: ShiftRef): Promise<Refusal | undefined> {
  const earlier = (await reachHandles(world, ref)).filter(({ claim }) => claim.shared && claim.slot !== ref.slot)
  for (const handle of earlier) {
    const inTheWay = handle.claim.open && (await refuseRival(handle, world.clock.now()))
    if (inTheWay) return inTheWay
    await close(handle, `the next shift, ${ref.slot}, was due`)
    await shareRevocations(handle)
  }
  return undefined
}

/** Makes a slot its Mind's one open shift in the store, unless `refuse` or another host's shift stands in the way. */
export async function openInStore(
  world: World,
  membership: Membership,
  ref: ShiftRef & { grant: Brief },
  refuse: () => Promise<Refusal | undefined>,
): Promise<Refusal | undefined> {
  const known = (await slotsOf(membership)).length
  const refused = (await clearOtherHosts(world, ref)) ?? (await refuse())
  if (refused || (await reserveSlot(world, membership, ref, known))) return refused
  return refusal('shift-open', 'another host has just opened another shift on this Mind')
}

export async function warnOfOtherCopy({ world, claim, journal }: Handle): Promise<void> {
  const { openedAt, brief } = await journal.state()
  if (!openedAt || isDeepStrictEqual(brief, { ...claim.grant, dispatched: brief.dispatched })) return
  const rule = 'The one in force stands until a copy is changed; `git pull` may bring this one up to date.'
  world.warn(`This host's copy of the brief ${claim.slot} differs from the one in force. ${rule}`)
}
