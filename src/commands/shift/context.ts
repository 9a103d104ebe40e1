import { join } from 'node:path'
import type { Mind } from '../../adapters/ports/mind.js'
import { Failure } from '../../failure.js'
import { type Claim, claimsOf } from '../../projections/home.js'
import { shiftProjection } from '../../projections/shift/fold.js'
import type { Shift } from '../../projections/shift/state.js'
import type { Journal } from '../../store/log.js'
import { addressOf } from '../../store/postgres/address.js'
import type { Ports } from '../ports.js'
import { registryOf } from '../registry.js'

/** Which shift a command is about. Its brief may not have been read yet. */
export type ShiftRef = Pick<Claim, 'slot' | 'mind' | 'brief' | 'config'>

export type MindRef = Pick<ShiftRef, 'mind' | 'config'>

/** A shift that this home has claimed, with its ledger and its Mind at hand. */
export interface ShiftContext {
  ports: Ports
  claim: Claim
  journal: Journal<Shift>
  mind: Mind
}

export function fileLedger(ports: Ports, slot: string): string {
  return join(ports.home.path, slot, 'leases', 'ledger.jsonl')
}

const lastStore = ({ root }: Mind): string => `store ${root}`

/** Called by a tick whose configuration reads, for those to come whose configuration may not. */
export async function rememberStore({ ports, claim, mind }: ShiftContext, store: string | undefined): Promise<void> {
  const isNews = claim.shared && store !== undefined && store !== ports.cache.get(lastStore(mind))
  if (isNews) await ports.cache.set(lastStore(mind), store)
}

/** A half-saved configuration does not read, or lacks its `store`. Running workers must be reaped all the same. */
async function configuredStore(ports: Ports, mind: Mind, { open }: Claim): Promise<string | undefined> {
  const last = (): string | undefined => ports.cache.get(lastStore(mind))
  try {
    return (await mind.config()).store ?? (open ? last() : undefined)
  } catch (error) {
    if (error instanceof Failure && last()) return last()
    throw error
  }
}

async function sharedLedger(ports: Ports, mind: Mind, claim: Claim): Promise<string> {
  const { slot } = claim
  const store = ports.store ?? (await configuredStore(ports, mind, claim))
  if (store) return addressOf(store, slot)
  throw new Failure(
    'no-store',
    `The ledger of ${slot} is in PostgreSQL. Set $SHIFTLEDGER_STORE, or \`store\` in the configuration.`,
  )
}

export async function contextOf(ports: Ports, claim: Claim): Promise<ShiftContext> {
  const mind = ports.mind(claim.mind, claim.config)
  const ledger = claim.shared ? await sharedLedger(ports, mind, claim) : fileLedger(ports, claim.slot)
  return { ports, claim, mind, journal: ports.journal(ledger, shiftProjection) }
}

/** Undefined when this home has never claimed the slot. */
export async function findContext(ports: Ports, { slot, mind }: ShiftRef): Promise<ShiftContext | undefined> {
  const claim = (await registryOf(ports).state()).claims.get(slot)
  if (claim && claim.mind !== mind) {
    const mend = 'Rename this brief, or give this Mind a home of its own with --home.'
    throw new Failure('slot-taken', `The slot ${slot} belongs to another Mind, ${claim.mind}. ${mend}`)
  }
  return claim && contextOf(ports, claim)
}

/** A Mind's latest shifts in this home, oldest first. */
export async function contextsOf(
  ports: Ports,
  mindRoot: string,
  most = Number.POSITIVE_INFINITY,
): Promise<ShiftContext[]> {
  const claims = claimsOf(await registryOf(ports).state(), mindRoot)
  return Promise.all(claims.slice(-most).map((claim) => contextOf(ports, claim)))
}
