import { describeProblems } from '../../documents/problem.js'
import type { Brief } from '../../events/brief.js'
import type { Refusal } from '../../events/refusals.js'
import { refusal } from '../../events/refusals.js'
import { claimsOf, mindOf } from '../../projections/home/registry.js'
import { clip } from '../../projections/text.js'
import { refuseWindow } from '../../rules/grant.js'
import { refreshMind } from '../close-out/refresh.js'
import { findHandle, type Handle, type ShiftRef } from '../handle.js'
import { openInStore, warnOfOtherCopy } from '../hosts/join.js'
import { membershipIn, reservationOf } from '../hosts/roster.js'
import { registryOf } from '../registry.js'
import { actorOf, type World } from '../world.js'
import { refuseByRecord, refuseRanElsewhere, refuseRival, rivalOf } from './clearance.js'
import { close } from './close.js'
import { refuseMissingProgram } from './programs.js'
import { readBrief, requireUsableSlot, shownPath } from './read-brief.js'

async function noteRefusal(world: World, { slot, mind }: ShiftRef, refused: Refusal): Promise<Refusal> {
  const reason = world.mask(clip(refused.reason, 1000))
  await registryOf(world).transact(actorOf(world, 'watcher'), (registry) => {
    const isNews = !registry.claims.has(slot) && mindOf(registry, mind).refused.get(slot) !== reason
    return isNews ? [{ type: 'brief.refused', data: { slot, mind, reason } }] : []
  })
  return refused
}

/** Closes the Mind's open shift in this home, if its grant is over. */
async function clearRival(world: World, ref: ShiftRef): Promise<Refusal | undefined> {
  const rival = await rivalOf(world, ref)
  const inTheWay = rival && (await refuseRival(rival, world.clock.now()))
  if (inTheWay) return inTheWay
  if (rival) await close(rival, `the next shift, ${ref.slot}, was due`)
  return undefined
}

/** Looks for what people have merged since, before the Mind's past is judged. */
async function clearTheWay(world: World, ref: ShiftRef): Promise<Refusal | undefined> {
  const refused = (await clearRival(world, ref)) ?? (await refuseByRecord(world, ref, world.clock.now()))
  if (refused) return refused
  await refreshMind(world, ref.mind)
  return refuseByRecord(world, ref, world.clock.now())
}

async function claimSlot(world: World, ref: ShiftRef, grant: Brief, shared: boolean): Promise<Handle | Refusal> {
  const { slot, mind, brief, config } = ref
  await registryOf(world).transact(actorOf(world, 'watcher'), (registry) => {
    const isTaken = registry.claims.has(slot) || claimsOf(registry, mind).some((claim) => claim.open)
    return isTaken ? [] : [{ type: 'shift.claimed', data: { slot, mind, brief, config, shared, grant } }]
  })
  return (await findHandle(world, ref)) ?? refusal('shift-open', 'another shift is open on this Mind')
}

/** The host that opened the shift has judged the Mind's past, on what may be a newer checkout than this. */
async function join(world: World, ref: ShiftRef, grant: Brief): Promise<Handle | Refusal> {
  const joined = (await clearRival(world, ref)) ?? (await claimSlot(world, ref, grant, true))
  if (!('code' in joined)) await warnOfOtherCopy(joined)
  return joined
}

/**
 * Claims the slot for a brief that is sound and due, or says why not. With `early`, a brief that is not yet due
 * will do. The shift's own ledger begins with its first turn.
 */
export async function openShift(world: World, ref: ShiftRef, early = false): Promise<Handle | Refusal> {
  const mind = world.mind(ref.mind, ref.config)
  const now = world.clock.now()
  requireUsableSlot(ref)
  const { brief, errors } = await readBrief(mind, ref.brief, now)
  if (!brief)
    return noteRefusal(world, ref, refusal('bad-brief', describeProblems(shownPath(ref.mind, ref.brief), errors)))
  const outside = refuseWindow(brief, now)
  if (outside?.code === 'not-yet' && !early) return outside
  const ranElsewhere = await refuseRanElsewhere(mind, ref.slot)
  if (outside?.code === 'expired') return ranElsewhere ? outside : noteRefusal(world, ref, outside)
  const config = await mind.config()
  const store = world.store ?? config.store
  const membership = store === undefined ? undefined : await membershipIn(world, store, mind)
  if (membership && (await reservationOf(membership, ref.slot))) return join(world, ref, brief)
  if (ranElsewhere) return ranElsewhere
  const refuse = async () => (await clearTheWay(world, ref)) ?? refuseMissingProgram(world, config, brief)
  const refused = await (membership ? openInStore(world, membership, { ...ref, grant: brief }, refuse) : refuse())
  return refused ? noteRefusal(world, ref, refused) : claimSlot(world, ref, brief, !!membership)
}
