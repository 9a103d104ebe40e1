import { isDeepStrictEqual } from 'node:util'
import type { Brief } from '../../events/brief.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import type { Ports } from '../ports.js'
import { close } from '../shift/close.js'
import type { ShiftContext, ShiftRef } from '../shift/context.js'
import { refuseWhileOpen } from '../shift/open-guards.js'
import { shareRevocations } from './revocations.js'
import { type Membership, reachContexts, reserveSlot, slotsOf } from './roster.js'

/** Closes what has expired on any host, and learns what was revoked there. */
async function clearOtherHosts(ports: Ports, ref: ShiftRef): Promise<Refusal | undefined> {
  const earlier = (await reachContexts(ports, ref)).filter(({ claim }) => claim.shared && claim.slot !== ref.slot)
  for (const context of earlier) {
    const inTheWay = context.claim.open && (await refuseWhileOpen(context, ports.clock.now()))
    if (inTheWay) return inTheWay
    await close(context, `the next shift, ${ref.slot}, was due`)
    await shareRevocations(context)
  }
  return undefined
}

/** Makes a slot its Mind's one open shift in the store, unless `refuse` or another host's shift stands in the way. */
export async function openInStore(
  ports: Ports,
  membership: Membership,
  ref: ShiftRef & { grant: Brief },
  refuse: () => Promise<Refusal | undefined>,
): Promise<Refusal | undefined> {
  const known = (await slotsOf(membership)).length
  const refused = (await clearOtherHosts(ports, ref)) ?? (await refuse())
  if (refused || (await reserveSlot(ports, membership, ref, known))) return refused
  return refusal('shift-open', 'another host has just opened another shift on this Mind')
}

export async function warnOfOtherCopy({ ports, claim, journal }: ShiftContext): Promise<void> {
  const { openedAt, brief } = await journal.state()
  if (!openedAt || isDeepStrictEqual(brief, { ...claim.grant, dispatched: brief.dispatched })) return
  const rule = 'The one in force stands until a copy is changed; `git pull` may bring this one up to date.'
  ports.warn(`This host's copy of the brief ${claim.slot} differs from the one in force. ${rule}`)
}
