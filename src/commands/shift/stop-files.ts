import { nextSteps } from '../../rules/next-steps.js'
import { decideStop, isStopped } from '../../rules/stop.js'
import type { Handle } from '../handle.js'
import { actorOf } from '../world.js'

/** Whether a STOP is in force and recorded, so that a tick would add nothing but its own line. */
export async function isAtRest({ world, claim, journal }: Handle): Promise<boolean> {
  const shift = await journal.state()
  const fact = { host: world.host, file: await world.home.stopFile(claim.slot), seq: shift.head.seq }
  const isHeld = shift.closed ? fact.file !== undefined : shift.stop !== null
  const mustWithdraw = nextSteps(shift, fact, world.clock.now()).steps.some(({ kind }) => kind === 'withdraw')
  return isHeld && !mustWithdraw && decideStop(shift, fact).length === 0
}

/** Brings the ledger in line with the STOP files, and says whether the shift is stopped. */
export async function lookForStop({ world, claim, journal }: Handle): Promise<boolean> {
  const { seq } = (await journal.state()).head
  const file = await world.home.stopFile(claim.slot)
  await journal.transact(actorOf(world, 'watcher'), (shift) => decideStop(shift, { host: world.host, file, seq }))
  return file !== undefined || isStopped(await journal.state())
}
