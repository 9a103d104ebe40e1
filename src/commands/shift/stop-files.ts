import type { Shift } from '../../projections/shift/state.js'
import { type Status, statusOf } from '../../projections/shift/status.js'
import { nextSteps } from '../../rules/shift/next-steps.js'
import { decideStop, isStopped } from '../../rules/shift/stop.js'
import { actorOf } from '../ports.js'
import type { ShiftContext } from './context.js'

/** Whether a STOP is in force and recorded, so that a tick would add nothing but its own line. */
export async function isAtRest({ ports, claim, journal }: ShiftContext): Promise<boolean> {
  const shift = await journal.state()
  const fact = { host: ports.host, file: await ports.home.stopFile(claim.slot), seq: shift.head.seq }
  const isHeld = shift.closed ? fact.file !== undefined : shift.stop !== null
  const mustWithdraw = nextSteps(shift, fact, ports.clock.now()).steps.some(({ kind }) => kind === 'withdraw')
  return isHeld && !mustWithdraw && decideStop(shift, fact).length === 0
}

/** Brings the ledger in line with the STOP files, and says whether the shift is stopped. */
export async function checkForStop({ ports, claim, journal }: ShiftContext): Promise<boolean> {
  const { seq } = (await journal.state()).head
  const file = await ports.home.stopFile(claim.slot)
  await journal.transact(actorOf(ports, 'watcher'), (shift) => decideStop(shift, { host: ports.host, file, seq }))
  return file !== undefined || isStopped(await journal.state())
}

/** A STOP made with `touch` is in force before any tick has recorded it. */
export async function statusNow(shift: Shift, context: ShiftContext | undefined): Promise<Status> {
  const status = statusOf(shift)
  const isStopped = status.state === 'open' && (await context?.ports.home.stopFile(context.claim.slot))
  return isStopped ? { ...status, state: 'stopped' } : status
}
