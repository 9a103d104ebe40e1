import type { Mind } from '../../adapters/ports/mind.js'
import { recordedReviewMinutes } from '../../documents/brief/parse.js'
import type { Refusal } from '../../events/refusals.js'
import { refusal } from '../../events/refusals.js'
import { claimsOf, mindOf } from '../../projections/home/registry.js'
import { shellWord, shortTime } from '../../projections/text.js'
import { refuseRevoked } from '../../rules/autonomy.js'
import { refuseUncalibrated } from '../../rules/calibration.js'
import { isExpired } from '../../rules/grant.js'
import { type Handle, handleOf, type ShiftRef } from '../handle.js'
import { reachHandle } from '../hosts/roster.js'
import { knownMind, registryOf } from '../registry.js'
import type { World } from '../world.js'
import { readBrief, recordPath } from './read-brief.js'

export function ledgerCopyOf(mind: Mind, slot: string): Promise<string | undefined> {
  return mind.read(`batches/ledgers/${slot}.jsonl`).catch(() => '')
}

export function closedAlready(slot: string): string {
  return `${slot} has closed, and a slot runs once. For another shift, run \`shiftledger brief new\`.`
}

export async function refuseRanElsewhere(mind: Mind, slot: string): Promise<Refusal | undefined> {
  if ((await ledgerCopyOf(mind, slot)) === undefined) return undefined
  const mend = 'Give the brief a new name.'
  return refusal('ran-elsewhere', `the Mind already has a ledger for ${slot}, from another home. ${mend}`)
}

/** The Mind's open shift, if it is another than this one. */
export async function rivalOf(world: World, ref: ShiftRef): Promise<Handle | undefined> {
  const claims = claimsOf(await registryOf(world).state(), ref.mind)
  const rival = claims.find(({ open, slot }) => open && slot !== ref.slot)
  return rival && handleOf(world, rival)
}

/** An open shift stands in the way until its grant is over. */
export async function refuseRival(rival: Handle, now: number): Promise<Refusal | undefined> {
  const shift = await rival.journal.state()
  const brief = shift.openedAt ? shift.brief : rival.claim.grant
  if (shift.closed || shift.closing || isExpired(brief, now)) return undefined
  const mend = `Wait, or run \`shiftledger close ${shellWord(rival.claim.slot)}\`.`
  return refusal(
    'shift-open',
    `the shift ${rival.claim.slot} is open on this Mind until ${shortTime(brief.reviewAt)}. ${mend}`,
  )
}

async function isReviewed(world: World, ref: ShiftRef, slot: string): Promise<boolean> {
  const mind = world.mind(ref.mind, ref.config)
  const registry = await registryOf(world).state()
  const claim = registry.claims.get(slot)
  if (mindOf(registry, ref.mind).reviewed.has(slot)) return true
  if (recordedReviewMinutes((await mind.read(recordPath(slot))) ?? '') !== null) return true
  const handle = claim && claim.mind !== ref.mind ? undefined : await reachHandle(world, { ...ref, slot })
  if (handle) return (await handle.journal.state()).reviewMinutes !== null
  return (await ledgerCopyOf(mind, slot))?.includes('"type":"review.recorded"') ?? false
}

/** The nearest record before this one that counts: one that is not yet due, or that this home saw refused, does not. */
async function recordBefore(world: World, ref: ShiftRef, now: number): Promise<string | undefined> {
  const mind = world.mind(ref.mind, ref.config)
  const { refused } = await knownMind(world, ref.mind)
  for (const slot of (await mind.slots()).filter((slot) => slot < ref.slot && !refused.has(slot)).reverse()) {
    const { brief } = await readBrief(mind, recordPath(slot), now)
    if (!brief || Date.parse(brief.dispatched) <= now) return slot
  }
  return undefined
}

/** Why the Mind's past keeps a new shift from opening. */
export async function refuseByRecord(world: World, ref: ShiftRef, now: number): Promise<Refusal | undefined> {
  const previous = await recordBefore(world, ref, now)
  if (previous && !(await isReviewed(world, ref, previous))) return refuseUncalibrated(previous)
  return refuseRevoked((await knownMind(world, ref.mind)).revoked, 'shift')
}
