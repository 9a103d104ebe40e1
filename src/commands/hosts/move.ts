import type { Head } from '../../events/values.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { Failure } from '../../failure.js'
import type { Claim } from '../../projections/home.js'
import { shiftProjection } from '../../projections/shift/fold.js'
import type { Shift } from '../../projections/shift/state.js'
import { refuseMove } from '../../rules/hosts/presence.js'
import { copyLedger } from '../../store/copy.js'
import { damaged } from '../../store/failures.js'
import type { Journal, Log } from '../../store/log.js'
import { addressOf } from '../../store/postgres/address.js'
import { verifyLedger } from '../../store/verify.js'
import { commandLine } from '../../text/shell.js'
import { actorOf, type Ports } from '../ports.js'
import { registryOf } from '../registry.js'
import { fileLedger, type ShiftRef } from '../shift/context.js'
import { type Membership, membershipOf, reservationOf, reserveSlot } from './roster.js'

export interface Moved {
  slot: string
  from: string
  to: string
  /** The lines that the new place lacked. */
  copied: number
  head: Head
}

interface Places {
  claim: Claim | undefined
  membership: Membership
  file: Journal<Shift>
  database: Journal<Shift>
}

async function verified(log: Log): Promise<Head> {
  const { ok, head, line = 0, reason = '' } = await verifyLedger(log)
  if (ok) return head
  throw damaged(log.name, line, reason)
}

async function requireMembership(ports: Ports, ref: ShiftRef): Promise<Membership> {
  const membership = await membershipOf(ports, ref)
  if (membership) return membership
  await ports.mind(ref.mind, ref.config).config()
  throw new Failure(
    'no-store',
    'No PostgreSQL store is named. Set $SHIFTLEDGER_STORE, or `store` in the configuration.',
  )
}

/** From here on this home reads and writes the shift in its new place. */
async function repoint(ports: Ports, ref: ShiftRef, shift: Shift, shared: boolean): Promise<void> {
  const { slot, mind, brief, config } = ref
  await registryOf(ports).transact(actorOf(ports, 'person'), ({ claims }): NewEvent[] => {
    const claim = claims.get(slot)
    if (claim) return claim.shared === shared ? [] : [{ type: 'shift.moved', data: { slot, shared } }]
    const claimed: NewEvent = { type: 'shift.claimed', data: { slot, mind, brief, config, shared, grant: shift.brief } }
    return shift.closed ? [claimed, { type: 'shift.released', data: { slot } }] : [claimed]
  })
}

async function soundShift(slot: string, source: Journal<Shift>): Promise<Shift> {
  await verified(source.log)
  const shift = await source.copy((whole) => whole)
  if (!shift.openedAt) throw new Failure('no-shift', `There is no ledger of ${slot} at ${source.log.name}.`)
  return shift
}

function requireRest(ports: Ports, shift: Shift): void {
  const refused = refuseMove(shift, ports.host, ports.clock.now())
  if (!refused) return
  const mend = `Wait, or run \`${commandLine('close', shift.slot)}\`.`
  throw new Failure(refused.code, `${shift.slot} cannot move while ${refused.reason}. ${mend}`)
}

/** A slot's two places, and this home's claim on it. Another Mind's slot is refused. */
async function placesOf(ports: Ports, ref: ShiftRef): Promise<Places> {
  const { slot } = ref
  const claim = await registryOf(ports).copy(({ claims }) => claims.get(slot))
  if (claim && claim.mind !== ref.mind)
    throw new Failure('slot-taken', `In this home the slot ${slot} belongs to another Mind, ${claim.mind}.`)
  const membership = await requireMembership(ports, ref)
  await reservationOf(membership, slot)
  const file = ports.journal(fileLedger(ports, slot), shiftProjection)
  const database = ports.journal(addressOf(membership.store, slot), shiftProjection)
  return { claim, membership, file, database }
}

async function outcomeOf(slot: string, source: Log, target: Log, copied: number): Promise<Moved> {
  return { slot, from: source.name, to: target.name, copied, head: await verified(target) }
}

/** Moves a shift's ledger into PostgreSQL (`shared`) or out of it. The old place keeps its lines. */
export async function moveShift(ports: Ports, ref: ShiftRef, shared: boolean): Promise<Moved> {
  const { claim, membership, file, database } = await placesOf(ports, ref)
  const [source, target] = shared ? [file, database] : [database, file]
  const shift = await soundShift(ref.slot, source)
  if (claim?.shared !== shared) requireRest(ports, shift)
  let copied = await copyLedger(source.log, target.log)
  if (shared) await reserveSlot(ports, membership, { ...ref, grant: shift.brief }, Number.POSITIVE_INFINITY)
  await repoint(ports, ref, shift, shared)
  // A command that was already under way may have added a line to the old place.
  copied += await copyLedger(source.log, target.log)
  return outcomeOf(ref.slot, source.log, target.log, copied)
}

/** Gives PostgreSQL the lines of a ledger that is kept outside the home, such as the Mind's copy. */
export async function importFile(ports: Ports, ref: ShiftRef, source: Journal<Shift>): Promise<Moved> {
  const { slot } = ref
  const { claim, membership, database } = await placesOf(ports, ref)
  if (claim && !claim.shared)
    throw new Failure(
      'slot-taken',
      `This home has its own ledger of ${slot}. \`${commandLine('import', slot)}\` moves it.`,
    )
  const shift = await soundShift(slot, source)
  if (!claim) requireRest(ports, shift)
  const copied = await copyLedger(source.log, database.log)
  await reserveSlot(ports, membership, { ...ref, grant: shift.brief }, Number.POSITIVE_INFINITY)
  return outcomeOf(slot, source.log, database.log, copied)
}

/** Copies a shift's ledger from PostgreSQL to a file, for an auditor or an archive. The shift stays where it is. */
export async function exportFile(ports: Ports, ref: ShiftRef, path: string): Promise<Moved> {
  const { database } = await placesOf(ports, ref)
  await soundShift(ref.slot, database)
  const { log } = ports.journal(path, shiftProjection)
  return outcomeOf(ref.slot, database.log, log, await copyLedger(database.log, log))
}
