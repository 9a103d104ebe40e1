import { join } from 'node:path'
import type { Mind } from '../adapters/ports/mind.js'
import { Failure } from '../failure.js'
import { type Claim, claimsOf } from '../projections/home/registry.js'
import { shiftProjection } from '../projections/shift/projection.js'
import type { Shift } from '../projections/shift/state.js'
import type { Journal } from '../store/log.js'
import { addressOf } from '../store/postgres/address.js'
import { registryOf } from './registry.js'
import type { World } from './world.js'

/** Which shift a command is about. Its brief may not have been read yet. */
export type ShiftRef = Pick<Claim, 'slot' | 'mind' | 'brief' | 'config'>

export type MindRef = Pick<ShiftRef, 'mind' | 'config'>

/** A shift that this home has claimed, with its ledger and its Mind at hand. */
export interface Handle {
  world: World
  claim: Claim
  journal: Journal<Shift>
  mind: Mind
}

export function fileLedger(world: World, slot: string): string {
  return join(world.home.path, slot, 'leases', 'ledger.jsonl')
}

const lastStore = ({ root }: Mind): string => `store ${root}`

/** Called by a tick whose configuration reads, for those to come whose configuration may not. */
export async function rememberStore({ world, claim, mind }: Handle, store: string | undefined): Promise<void> {
  const isNews = claim.shared && store !== undefined && store !== world.cache.get(lastStore(mind))
  if (isNews) await world.cache.set(lastStore(mind), store)
}

/** A half-saved configuration does not read, or lacks its `store`. Running workers must be reaped all the same. */
async function configuredStore(world: World, mind: Mind, { open }: Claim): Promise<string | undefined> {
  const last = (): string | undefined => world.cache.get(lastStore(mind))
  try {
    return (await mind.config()).store ?? (open ? last() : undefined)
  } catch (error) {
    if (error instanceof Failure && last()) return last()
    throw error
  }
}

async function sharedLedger(world: World, mind: Mind, claim: Claim): Promise<string> {
  const { slot } = claim
  const store = world.store ?? (await configuredStore(world, mind, claim))
  if (store) return addressOf(store, slot)
  throw new Failure(
    'no-store',
    `The ledger of ${slot} is in PostgreSQL. Set $SHIFTLEDGER_STORE, or \`store\` in the config.`,
  )
}

export async function handleOf(world: World, claim: Claim): Promise<Handle> {
  const mind = world.mind(claim.mind, claim.config)
  const ledger = claim.shared ? await sharedLedger(world, mind, claim) : fileLedger(world, claim.slot)
  return { world, claim, mind, journal: world.journal(ledger, shiftProjection) }
}

/** Undefined when this home has never claimed the slot. */
export async function findHandle(world: World, { slot, mind }: ShiftRef): Promise<Handle | undefined> {
  const claim = (await registryOf(world).state()).claims.get(slot)
  if (claim && claim.mind !== mind) {
    const mend = 'Rename this brief, or give this Mind a home of its own with --home.'
    throw new Failure('slot-taken', `The slot ${slot} belongs to another Mind, ${claim.mind}. ${mend}`)
  }
  return claim && handleOf(world, claim)
}

/** A Mind's latest shifts in this home, oldest first. */
export async function handlesOf(world: World, mindRoot: string, most = Number.POSITIVE_INFINITY): Promise<Handle[]> {
  const claims = claimsOf(await registryOf(world).state(), mindRoot)
  return Promise.all(claims.slice(-most).map((claim) => handleOf(world, claim)))
}
