import { messageOf } from '../../failure.js'
import { paceOf } from '../../rules/hosts/presence.js'
import type { Handle } from '../handle.js'
import { beat } from './attend.js'

/** A supervisor's hold on a shared ledger. */
export interface Lifeline {
  /** Settles when the store has been out of reach for so long that the worker must end. */
  cut: Promise<'cut-off'>
  /** The longest wait between SIGTERM and SIGKILL that still ends it before other hosts take its task. */
  kill: number
  drop(): void
}

/** Whether a beat got through in time. It does not wait for the store's own, longer, patience. */
async function beatWithin(handle: Handle, ms: number, dropped: AbortSignal): Promise<boolean> {
  const { clock, warn } = handle.world
  const answered = new AbortController()
  const late = clock.sleep(ms, AbortSignal.any([answered.signal, dropped])).then(() => false)
  const beaten = beat(handle, 'supervisor').then(() => true)
  try {
    return await Promise.race([beaten, late])
  } catch (error) {
    warn(messageOf(error))
    return false
  } finally {
    answered.abort()
  }
}

/** Beats for the host, so that its leases outlive its watcher. Undefined for a ledger in a file. */
export async function holdLifeline(handle: Handle): Promise<Lifeline | undefined> {
  const { world, claim, journal } = handle
  const presence = claim.shared && (await journal.copy(({ company }) => company.present.get(world.host)))
  if (!presence) return undefined
  const pace = () => paceOf((journal.lastKnown().company.present.get(world.host) ?? presence).timeout)
  const dropped = new AbortController()

  async function holdOn(): Promise<'cut-off'> {
    const { clock } = world
    for (let confirmed = clock.now(); !dropped.signal.aborted; await clock.sleep(pace().beat, dropped.signal)) {
      const asked = clock.now()
      // A machine that has just woken gets one beat's time to learn whether it was given up.
      const left = Math.max(confirmed + pace().cutOff - asked, pace().beat)
      if (await beatWithin(handle, left, dropped.signal)) confirmed = asked
      else if (clock.now() - confirmed >= pace().cutOff - pace().beat) break
    }
    return 'cut-off'
  }

  return { cut: holdOn(), kill: pace().kill, drop: () => dropped.abort() }
}
