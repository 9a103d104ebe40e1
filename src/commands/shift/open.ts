import { describeProblems } from '../../documents/problem.js'
import type { Brief } from '../../events/brief.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import { claimsOf, mindOf } from '../../projections/home.js'
import { refuseWindow } from '../../rules/shift/grant.js'
import { clip } from '../../text/printable.js'
import { openInStore, warnOfOtherCopy } from '../hosts/join.js'
import { membershipIn, reservationOf } from '../hosts/roster.js'
import { refreshMind } from '../merge/refresh.js'
import { readBrief, requireUsableSlot, shownPath } from '../plan/read-brief.js'
import { actorOf, type Ports } from '../ports.js'
import { registryOf } from '../registry.js'
import { close } from './close.js'
import { findContext, type ShiftContext, type ShiftRef } from './context.js'
import {
  otherOpenShift,
  refuseByRecord,
  refuseMissingProgram,
  refuseRanElsewhere,
  refuseUnknownCost,
  refuseWhileOpen,
} from './open-guards.js'

async function noteRefusal(ports: Ports, { slot, mind }: ShiftRef, refused: Refusal): Promise<Refusal> {
  const reason = ports.mask(clip(refused.reason, 1000))
  await registryOf(ports).transact(actorOf(ports, 'watcher'), (registry) => {
    const isNews = !registry.claims.has(slot) && mindOf(registry, mind).refused.get(slot) !== reason
    return isNews ? [{ type: 'brief.refused', data: { slot, mind, reason } }] : []
  })
  return refused
}

/** Closes the Mind's open shift in this home, if its grant is over. */
async function closeExpiredShift(ports: Ports, ref: ShiftRef): Promise<Refusal | undefined> {
  const rival = await otherOpenShift(ports, ref)
  const inTheWay = rival && (await refuseWhileOpen(rival, ports.clock.now()))
  if (inTheWay) return inTheWay
  if (rival) await close(rival, `the next shift, ${ref.slot}, was due`)
  return undefined
}

/** Looks for what people have merged since, before the Mind's past is judged. */
async function clearTheWay(ports: Ports, ref: ShiftRef): Promise<Refusal | undefined> {
  const refused = (await closeExpiredShift(ports, ref)) ?? (await refuseByRecord(ports, ref, ports.clock.now()))
  if (refused) return refused
  await refreshMind(ports, ref.mind)
  return refuseByRecord(ports, ref, ports.clock.now())
}

async function claimSlot(ports: Ports, ref: ShiftRef, grant: Brief, shared: boolean): Promise<ShiftContext | Refusal> {
  const { slot, mind, brief, config } = ref
  await registryOf(ports).transact(actorOf(ports, 'watcher'), (registry) => {
    const isTaken = registry.claims.has(slot) || claimsOf(registry, mind).some((claim) => claim.open)
    return isTaken ? [] : [{ type: 'shift.claimed', data: { slot, mind, brief, config, shared, grant } }]
  })
  return (await findContext(ports, ref)) ?? refusal('shift-open', 'another shift is open on this Mind')
}

/** The host that opened the shift has judged the Mind's past, on what may be a newer checkout than this. */
async function join(ports: Ports, ref: ShiftRef, grant: Brief): Promise<ShiftContext | Refusal> {
  const joined = (await closeExpiredShift(ports, ref)) ?? (await claimSlot(ports, ref, grant, true))
  if (!('code' in joined)) await warnOfOtherCopy(joined)
  return joined
}

/**
 * Claims the slot for a brief that is sound and due, or says why not. With `early`, a brief that is not yet due
 * will do. The shift's own ledger begins with its first turn.
 */
export async function openShift(ports: Ports, ref: ShiftRef, early = false): Promise<ShiftContext | Refusal> {
  const mind = ports.mind(ref.mind, ref.config)
  const now = ports.clock.now()
  requireUsableSlot(ref)
  const { brief, errors } = await readBrief(mind, ref.brief, now)
  if (!brief)
    return noteRefusal(ports, ref, refusal('bad-brief', describeProblems(shownPath(ref.mind, ref.brief), errors)))
  const outside = refuseWindow(brief, now)
  if (outside?.code === 'not-yet' && !early) return outside
  const ranElsewhere = await refuseRanElsewhere(mind, ref.slot)
  if (outside?.code === 'expired') return ranElsewhere ? outside : noteRefusal(ports, ref, outside)
  const config = await mind.config()
  const store = ports.store ?? config.store
  const membership = store === undefined ? undefined : await membershipIn(ports, store, mind)
  if (membership && (await reservationOf(membership, ref.slot))) return join(ports, ref, brief)
  if (ranElsewhere) return ranElsewhere
  const refuse = async () =>
    (await clearTheWay(ports, ref)) ??
    (await refuseUnknownCost(ports, ref, config, brief)) ??
    refuseMissingProgram(ports, config, brief)
  const refused = await (membership ? openInStore(ports, membership, { ...ref, grant: brief }, refuse) : refuse())
  return refused ? noteRefusal(ports, ref, refused) : claimSlot(ports, ref, brief, !!membership)
}
