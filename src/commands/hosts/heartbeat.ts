import { Failure, hasCode, messageOf } from '../../failure.js'
import { limits, second } from '../../limits.js'
import { decideBeat, paceOf } from '../../rules/hosts/presence.js'
import { actorOf, type Ports } from '../ports.js'
import type { ShiftContext } from '../shift/context.js'

/** A supervisor's hold on a shared ledger. */
export interface Heartbeat {
  /** Settles when the store has been out of reach for so long that the worker must end. */
  cut: Promise<'cut-off'>
  /** The longest wait between SIGTERM and SIGKILL that still ends it before other hosts take its task. */
  kill: number
  drop(): void
}

/** Whether a beat got through in time. It does not wait for the store's own, longer, patience. */
async function beatWithin(context: ShiftContext, ms: number, dropped: AbortSignal): Promise<boolean> {
  const { clock, warn } = context.ports
  const answered = new AbortController()
  const late = clock.sleep(ms, AbortSignal.any([answered.signal, dropped])).then(() => false)
  const beaten = beat(context, 'supervisor').then(() => true)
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
export async function startHeartbeat(context: ShiftContext): Promise<Heartbeat | undefined> {
  const { ports, claim, journal } = context
  const presence = claim.shared && (await journal.copy(({ company }) => company.present.get(ports.host)))
  if (!presence) return undefined
  const pace = () => paceOf((journal.lastKnown().company.present.get(ports.host) ?? presence).timeout)
  const dropped = new AbortController()

  async function holdOn(): Promise<'cut-off'> {
    const { clock } = ports
    for (let confirmed = clock.now(); !dropped.signal.aborted; await clock.sleep(pace().beat, dropped.signal)) {
      const asked = clock.now()
      // A machine that has just woken gets one beat's time to learn whether it was given up.
      const left = Math.max(confirmed + pace().cutOff - asked, pace().beat)
      if (await beatWithin(context, left, dropped.signal)) confirmed = asked
      else if (clock.now() - confirmed >= pace().cutOff - pace().beat) break
    }
    return 'cut-off'
  }

  return { cut: holdOn(), kill: pace().kill, drop: () => dropped.abort() }
}

/** While the configuration does not read, the last timeout that was announced stands. */
async function timeoutOf({ ports, mind, journal }: ShiftContext): Promise<number> {
  try {
    return (await mind.config()).host_timeout
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    return (await journal.state()).company.present.get(ports.host)?.timeout ?? limits.hostTimeoutMs
  }
}

/** Without a `timeout`, it repeats the last one: a supervisor must not undo a change that a tick announced. */
export async function beat(
  { ports, journal }: ShiftContext,
  part: 'watcher' | 'supervisor',
  timeout?: number,
): Promise<void> {
  await journal.transact(actorOf(ports, part), (shift, now) => {
    const last = shift.company.present.get(ports.host)?.timeout ?? limits.hostTimeoutMs
    return decideBeat(shift, ports.host, timeout ?? last, now)
  })
}

/** Tells the other hosts that this one is alive, from before `work` until it ends. */
export async function withHeartbeat<Result>(
  context: ShiftContext | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  if (!context?.claim.shared) return work()
  const { clock, warn } = context.ports
  const timeout = await timeoutOf(context)
  await beat(context, 'watcher', timeout)
  const over = new AbortController()
  const keepBeating = async (): Promise<void> => {
    for (;;) {
      await clock.sleep(paceOf(timeout).beat, over.signal)
      if (over.signal.aborted) return
      await beat(context, 'watcher').catch((error) => warn(messageOf(error)))
    }
  }
  const beating = keepBeating()
  try {
    return await work()
  } finally {
    over.abort()
    await beating
  }
}

/** Starts `work` again whenever the store does not answer, for as long as `isWorthIt`. */
export async function throughOutages<Result>(
  { clock, warn }: Ports,
  isWorthIt: () => Promise<boolean> | boolean,
  work: () => Promise<Result>,
): Promise<Result> {
  for (;;) {
    try {
      return await work()
    } catch (error) {
      if (!(hasCode(error, 'store-unreachable') && (await isWorthIt()))) throw error
      warn(`${error.message} Trying again.`)
      await clock.sleep(second)
    }
  }
}
