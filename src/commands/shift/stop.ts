import type { NewEvent } from '../../events/vocabulary.js'
import { Failure, hasCode, messageOf } from '../../failure.js'
import { liveLeases } from '../../projections/shift/lookups.js'
import type { Shift } from '../../projections/shift/state.js'
import { unwantedMerges } from '../../rules/merge/withdraw.js'
import { reachContext } from '../hosts/roster.js'
import { endWorkers, reapLeases } from '../lease/reap.js'
import { warnOfQueued, withdrawMerges, withdrawUnrecorded } from '../merge/withdraw.js'
import { actorOf, type Ports } from '../ports.js'
import { registryOf } from '../registry.js'
import { contextOf, type ShiftContext, type ShiftRef } from './context.js'
import { beginLedger } from './tick-lock.js'

interface Stopped {
  /** The tasks whose workers were ended. */
  ended: string[]
  /** The tasks whose workers were told to end, on other hosts. */
  told: string[]
  /** False when only the STOP file could be written. */
  recorded: boolean
  /** The pull requests that the forge may still merge, since they could not be withdrawn. */
  queued: string[]
}

/** What came of a `kill`. */
export function describeKill({ ended, told }: Stopped): string {
  const sentences = [
    ...(ended.length > 0 ? [`Ended ${ended.join(', ')}; the work is kept.`] : []),
    ...(told.length > 0 ? [`Other hosts are told to end ${told.join(', ')}.`] : []),
  ]
  return sentences.join(' ') || 'No worker was running.'
}

async function cancelJobs({ ports, mind, journal }: ShiftContext): Promise<void> {
  for (const { state, job } of await journal.copy(({ packets }) => [...packets.values()])) {
    if (state === 'submitted' && job) await ports.cluster.cancel(await mind.config(), job)
  }
}

/** Waits for no back-off, since a person has asked. Returns the pull requests that may still merge. */
async function takeBackMerges(context: ShiftContext): Promise<string[]> {
  try {
    await withdrawMerges(context, unwantedMerges)
    return await warnOfQueued(context)
  } catch (error) {
    context.ports.warn(messageOf(error))
    return withdrawUnrecorded(context)
  }
}

async function halt(context: ShiftContext, kill: boolean, by: 'command' | 'home-file' = 'command'): Promise<Stopped> {
  const { ports, journal } = context
  const before = await journal.state()
  const record = ({ stop, closed }: Shift): NewEvent[] => {
    const isKnown = (stop?.by === 'command' || stop?.by === by) && (stop.kill || !kill)
    const data = { host: ports.host, by: stop?.by === 'command' ? stop.by : by, kill: kill || !!stop?.kill }
    return closed || isKnown ? [] : [{ type: 'shift.stopped', data }]
  }
  const append = async (): Promise<boolean> => {
    await beginLedger(context)
    await journal.transact(actorOf(ports, 'person'), record)
    return true
  }
  const unrecorded = (error: unknown): boolean => {
    ports.warn(`The STOP file is in place, but the ledger does not say so yet: ${messageOf(error)}`)
    return false
  }
  // Side by side, since the workers must end even while the ledger is locked or its disk is full.
  const [recorded, ended] = await Promise.all([append().catch(unrecorded), kill ? endWorkers(context, before) : []])
  const queued = await (recorded ? takeBackMerges(context) : withdrawUnrecorded(context))
  const elsewhere = kill && recorded ? liveLeases(journal.lastKnown()).filter(({ host }) => host !== ports.host) : []
  if (kill && recorded) {
    await reapLeases(context)
    await cancelJobs(context).catch((error) => ports.warn(messageOf(error)))
  }
  return { ended, told: elsewhere.map(({ task }) => task), recorded, queued }
}

function stoppedHereOnly(error: unknown): never {
  if (!hasCode(error, 'store-unreachable')) throw error
  const workers = 'Workers that cannot reach the store end by themselves, after half of host_timeout.'
  const so = `The STOP file is in place on this host, but no other host knows of it, no worker was ended, and a queued pull request may still merge. ${workers}`
  throw new Failure('store-unreachable', `${error.message}\n${so}`)
}

/** Nothing more starts, merges or is pushed. With `kill` the running workers end too, and their work is kept. */
export async function stop(ports: Ports, ref: ShiftRef, kill: boolean): Promise<Stopped> {
  await ports.home.placeStop(ref.slot)
  const context = await reachContext(ports, ref).catch(stoppedHereOnly)
  if (!context?.claim.open) {
    // A recheck may be running.
    const ended = context && kill ? await endWorkers(context, await context.journal.state()) : []
    return { ended, told: [], recorded: false, queued: context ? await takeBackMerges(context) : [] }
  }
  const stopped = await halt(context, kill).catch(stoppedHereOnly)
  // A file here would stop the shift again after a `resume` on another host.
  if (context.claim.shared && stopped.recorded) await ports.home.removeStop(ref.slot)
  return stopped
}

export async function openShifts(ports: Ports): Promise<ShiftContext[]> {
  const { claims } = await registryOf(ports).state()
  return Promise.all([...claims.values()].filter(({ open }) => open).map((claim) => contextOf(ports, claim)))
}

export async function stopAll(ports: Ports, kill: boolean): Promise<Stopped> {
  await ports.home.placeStop()
  const stopped = await Promise.all(
    (await openShifts(ports)).map((context) => halt(context, kill, context.claim.shared ? 'home-file' : 'command')),
  )
  return {
    ended: stopped.flatMap(({ ended }) => ended),
    told: stopped.flatMap(({ told }) => told),
    queued: stopped.flatMap(({ queued }) => queued),
    recorded: stopped.every(({ recorded }) => recorded),
  }
}
