import type { Brief } from '../../events/brief.js'
import type { DataOf } from '../../events/vocabulary.js'
import { revocationKey } from '../home.js'
import { evolveBy, type Handlers, type Projection } from '../projection.js'
import { hostOf, stamped } from '../shift/lookups.js'
import type { Shift, Stamp } from '../shift/state.js'

/** What hosts that share a ledger know of each other. With a ledger in a file, no host is ever present. */
export interface Peers {
  /** By host. */
  present: Map<string, Presence>
  losses: (DataOf<'host.lost'> & Stamp)[]
  /** By host: its own copy of the brief, once that has changed. */
  copies: Map<string, Brief>
  /** The keys of the revocations that this ledger has held. */
  everRevoked: Set<string>
}

interface Presence {
  seenAt: string
  /** When it last beat after being silent for most of its timeout. */
  backAt?: string | undefined
  timeout: number
  lost: boolean
  /** The seq at which its latest finished tick began: it has acted on all before that. */
  caughtUp: number
}

export function noPeers(): Peers {
  return { present: new Map(), losses: [], copies: new Map(), everRevoked: new Set() }
}

export function isLost(shift: Shift, host: string | null): boolean {
  return shift.company.present.get(host ?? '')?.lost === true
}

/** These run before the lifecycle's handlers, which free a tick's claim. */
export const hosts: Handlers<Shift> = {
  'host.seen'(shift, { data: { host, timeout }, at }) {
    const known = shift.company.present.get(host)
    const wasAway = known && Date.parse(at) - Date.parse(known.seenAt) >= 0.8 * known.timeout
    const backAt = wasAway ? at : known?.backAt
    shift.company.present.set(host, { seenAt: at, backAt, timeout, lost: false, caughtUp: known?.caughtUp ?? 0 })
    if (!known?.lost) return
    for (const task of shift.tasks.values()) if (task.host === host && task.hold?.code === 'host-lost') task.hold = null
  },
  'host.lost'(shift, event) {
    const { host: name } = event.data
    const [presence, host] = [shift.company.present.get(name), hostOf(shift, name)]
    if (presence) presence.lost = true
    shift.company.losses.push(stamped(event))
    // The fence: a tick that wakes on that host is granted nothing more.
    host.claim = null
    const reason = `${name}, which could take it, fell silent`
    for (const entry of host.plan.values()) {
      if (entry.eligible) host.plan.set(entry.id, { ...entry, eligible: false, code: 'lane-not-offered', reason })
    }
  },
  'brief.read'(shift, { data }) {
    shift.company.copies.set(data.host, data.brief)
  },
  'autonomy.changed'(shift, { data }) {
    for (const revocation of data.revoked) shift.company.everRevoked.add(revocationKey(revocation))
  },
  'tick.ended'(shift, { data }) {
    const [presence, { claim }] = [shift.company.present.get(data.host), hostOf(shift, data.host)]
    if (presence && claim?.tick === data.tick) presence.caughtUp = claim.seq
  },
}

export type Reservation = DataOf<'slot.reserved'>

/** The shifts of one database, by slot, oldest first. */
export type Roster = Map<string, Reservation>

export function reservationsOf(roster: Roster, mind: string): Reservation[] {
  return [...roster.values()].filter((reservation) => reservation.mind === mind)
}

export const rosterProjection: Projection<Roster> = {
  name: 'roster',
  initial: () => new Map(),
  evolve: evolveBy<Roster>({
    'slot.reserved'(roster, { data }) {
      roster.set(data.slot, data)
    },
  }),
}
