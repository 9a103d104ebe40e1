import { basename, join } from 'node:path'
import type { Mind } from '../../adapters/ports/mind.js'
import type { Brief } from '../../events/brief.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { type Claim, claimsOf } from '../../projections/home.js'
import { type Reservation, type Roster, reservationsOf, rosterProjection } from '../../projections/hosts/fold.js'
import type { Journal } from '../../store/log.js'
import { addressOf, databaseOf } from '../../store/postgres/address.js'
import { shortCommit } from '../../text/wording.js'
import { recordPath } from '../plan/read-brief.js'
import { actorOf, type Ports } from '../ports.js'
import { registryOf } from '../registry.js'
import { contextOf, findContext, type MindRef, type ShiftContext, type ShiftRef } from '../shift/context.js'

/** A Mind's place in the database that its hosts share. */
export interface Membership {
  store: string
  roster: Journal<Roster>
  identity: string
}

/** No slot has a slash in its name. */
const rosterStream = '/roster'

/** A configuration that does not read names no store: whoever needs more from it says what is wrong. */
async function storeOf(ports: Ports, { mind, config }: MindRef): Promise<string | undefined> {
  if (ports.store) return ports.store
  try {
    return (await ports.mind(mind, config).config()).store
  } catch (error) {
    if (error instanceof Failure) return undefined
    throw error
  }
}

export async function membershipIn(ports: Ports, store: string, mind: Mind): Promise<Membership> {
  const roster = ports.journal(addressOf(store, rosterStream), rosterProjection)
  return { store, roster, identity: await mind.identity() }
}

/** Undefined when no store is configured. */
export async function membershipOf(ports: Ports, ref: MindRef): Promise<Membership | undefined> {
  const store = await storeOf(ports, ref)
  return store ? membershipIn(ports, store, ports.mind(ref.mind, ref.config)) : undefined
}

function ownReservation(roster: Roster, { store, identity }: Membership, slot: string): Reservation | undefined {
  const found = roster.get(slot)
  if (!found || found.mind === identity) return found
  const owner = `another Mind, ${found.name}, whose first commit is ${shortCommit(found.mind)}`
  const mend = 'Rename this brief, or give this Mind a database of its own.'
  throw new Failure('slot-taken', `In ${databaseOf(store)} the slot ${slot} belongs to ${owner}. ${mend}`)
}

export async function reservationOf(membership: Membership, slot: string): Promise<Reservation | undefined> {
  return ownReservation(await membership.roster.state(), membership, slot)
}

export async function slotsOf({ roster, identity }: Membership): Promise<string[]> {
  return reservationsOf(await roster.state(), identity).map(({ slot }) => slot)
}

/** False when the Mind has got a shift, other than this one, beyond the `known` number that the caller judged. */
export async function reserveSlot(
  ports: Ports,
  membership: Membership,
  { slot, mind, grant }: ShiftRef & { grant: Brief },
  known: number,
): Promise<boolean> {
  const { roster, identity } = membership
  await roster.transact(actorOf(ports, 'watcher'), (state) =>
    ownReservation(state, membership, slot) || reservationsOf(state, identity).length > known
      ? []
      : [{ type: 'slot.reserved', data: { slot, mind: identity, name: basename(mind), grant } }],
  )
  return (await roster.state()).has(slot)
}

/** A shift that this home has not joined. Its claim exists only in memory. */
async function visit(ports: Ports, ref: Omit<ShiftRef, 'slot'>, { slot, grant }: Reservation): Promise<ShiftContext> {
  const { mind, brief, config } = ref
  const context = await contextOf(ports, { slot, mind, brief, config, grant, shared: true, open: true })
  context.claim.open = !(await context.journal.state()).closed
  return context
}

/** A shift of this home, or else one that other hosts have opened in the store. */
export async function reachContext(ports: Ports, ref: ShiftRef): Promise<ShiftContext | undefined> {
  const own = await findContext(ports, ref)
  const membership = own ? undefined : await membershipOf(ports, ref)
  const reservation = membership && (await reservationOf(membership, ref.slot))
  return reservation ? visit(ports, ref, reservation) : own
}

/** By slot, the way to each of a Mind's shifts in the store, for a home that has not joined it. */
export async function visitsOf(ports: Ports, ref: MindRef): Promise<Map<string, () => Promise<ShiftContext>>> {
  const membership = await membershipOf(ports, ref)
  const reservations = membership ? reservationsOf(await membership.roster.state(), membership.identity) : []
  return new Map(
    reservations.map((it) => [it.slot, () => visit(ports, { ...ref, brief: join(ref.mind, recordPath(it.slot)) }, it)]),
  )
}

/** A Mind's latest shifts in this home and in the store, oldest first. */
export async function reachClaims(ports: Ports, ref: MindRef): Promise<Claim[]> {
  const registry = await registryOf(ports).copy((whole) => whole)
  const own = claimsOf(registry, ref.mind).slice(-limits.shiftsRemembered)
  const shared = [...(await visitsOf(ports, ref))].slice(-limits.shiftsRemembered)
  if (shared.length === 0) return own
  const visits = shared.flatMap(([slot, reach]) => (registry.claims.has(slot) ? [] : reach()))
  const began = ({ grant }: Claim): number => Date.parse(grant.dispatched)
  return [...own, ...(await Promise.all(visits)).map(({ claim }) => claim)].sort((a, b) => began(a) - began(b))
}

export async function reachContexts(ports: Ports, ref: MindRef): Promise<ShiftContext[]> {
  return Promise.all((await reachClaims(ports, ref)).map((claim) => contextOf(ports, claim)))
}
