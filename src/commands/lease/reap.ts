import { isDeepStrictEqual } from 'node:util'
import type { Config } from '../../documents/config.js'
import type { ProcessId } from '../../events/values.js'
import { isRecheck, killAfter, liveLeases } from '../../projections/shift/lookups.js'
import type { Lease, Shift } from '../../projections/shift/state.js'
import { abandon, reap, reapUnspawned, reapUnwatched } from '../../rules/lease/reap.js'
import { recordHolds } from '../../rules/merge/holds.js'
import { settleLosses } from '../hosts/losses.js'
import { actorOf } from '../ports.js'
import type { ShiftContext } from '../shift/context.js'
import { discardCheckouts, type Job } from './job.js'
import { leaseRecord } from './record.js'
import { endSession, readSession, withSurvivors } from './session.js'

const pollEvery = 200

/** This host's leases that should have a supervisor at work, and have none. A look that fails finds nothing. */
export async function unsupervised({ ports, journal }: ShiftContext): Promise<Lease[]> {
  const watched = (await journal.copy(liveLeases)).filter(({ host, exit }) => host === ports.host && !exit)
  const looks = await Promise.all(watched.map(({ supervisor }) => supervisor && ports.processes.probe(supervisor)))
  return watched.filter((_lease, index) => looks[index] === 'gone')
}

/** Does what a dead supervisor could not: end the agent, drain the outbox, record the exit. */
async function takeOver(context: ShiftContext, id: string): Promise<void> {
  const { ports, journal } = context
  const record = leaseRecord(context, id, actorOf(ports, 'watcher'))
  // Read after the supervisor was seen gone, so that it holds all that the supervisor ever appended.
  const lease = await journal.copy(({ leases }) => leases.get(id))
  if (!lease || lease.exit || lease.end) return
  const wasRunning = lease.process && (await ports.processes.probe(lease.process)) === 'alive'
  // safeguard: an orphan is ended before its lease is
  const left = await endSession(ports, lease, killAfter(journal.lastKnown(), lease.host))
  // The next tick may see more. What outlasts SIGKILL would do so then too.
  if (left === 'unknown') return
  const job = (await record.folder.job().catch(() => undefined)) as Job | undefined
  if (job) await discardCheckouts(ports, lease, job)
  if (!lease.process) {
    await record.decide((_shift, current) => reapUnspawned(current, 'its supervisor died first'))
    return
  }
  const { stop, closing } = journal.lastKnown()
  const ending = stop?.kill || (wasRunning && closing) ? 'stopped' : wasRunning ? 'orphaned' : null
  const found = await readSession(ports, record.folder, job?.kind ?? 'command', ending, lease.resumes?.used)
  await record.drain(true)
  await record.meter(found.transcript.usage)
  await record.exited(withSurvivors(found.exit, left))
}

/** Gives a rechecked task back to the watcher, and records what now holds it. */
export async function endRecheck({ ports, journal }: ShiftContext, task: string, holder: ProcessId): Promise<void> {
  const actor = actorOf(ports, 'closeout')
  await journal.transact(actor, ({ tasks }) =>
    isDeepStrictEqual(tasks.get(task)?.rechecker, holder) ? [{ type: 'recheck.ended', data: { task } }] : [],
  )
  await journal.transact(actor, (shift, now) =>
    recordHolds(shift, ports.host, now).filter(({ data }) => 'task' in data && data.task === task),
  )
}

/** Ends each recheck whose command has died, and its lease first. */
export async function endLostRechecks(context: ShiftContext): Promise<void> {
  const { ports, journal } = context
  const actor = actorOf(ports, 'watcher')
  const open = await journal.copy(({ tasks }) =>
    [...tasks.values()].flatMap(({ id, rechecker }) => (rechecker ? { id, rechecker } : [])),
  )
  for (const { id, rechecker } of open) {
    if ((await ports.processes.probe(rechecker)) !== 'gone') continue
    const lease = (await journal.copy(liveLeases)).find((it) => it.task === id && isRecheck(it))
    if (lease) {
      if (lease.supervisor && (await endSession(ports, lease, killAfter(journal.lastKnown(), lease.host))) !== 'gone')
        continue
      await takeOver(context, lease.lease)
      await leaseRecord(context, lease.lease, actor).decide((shift, it, now) =>
        reapUnwatched(shift, it, 'its recheck died', now),
      )
    }
    await endRecheck(context, id, rechecker)
  }
}

/** Confirms which agents are gone, drains what they left, and only then decides. Returns whether a lease ended. */
export async function reapLeases(context: ShiftContext): Promise<boolean> {
  const { ports, journal } = context
  const actor = actorOf(ports, 'watcher')
  const before = (await journal.state()).live.size
  await settleLosses(context)
  await endLostRechecks(context)
  for (const { lease } of await unsupervised(context)) await takeOver(context, lease)
  for (const { lease, host, exit } of await journal.copy(liveLeases)) {
    // During the grace, a `done` that comes late still counts.
    if (host === ports.host && exit) await leaseRecord(context, lease, actor).drain(true)
  }
  const reaped = await journal.transact(actor, (shift, now) => reap(shift, ports.host, now))
  await journal.transact(actor, abandon)
  return reaped.length > 0 || journal.lastKnown().live.size < before
}

/** Waits for a lease that a person's own command took. The signal ends it. */
export async function awaitEnd(
  context: ShiftContext,
  id: string,
  config: Config,
  signal: AbortSignal,
): Promise<NonNullable<Lease['end']>> {
  const { ports, journal } = context
  for (;;) {
    await reapLeases(context)
    const lease = (await journal.state()).leases.get(id)
    if (lease?.end) return lease.end
    if (lease && signal.aborted) await endSession(ports, lease, config.timing.kill)
    await ports.clock.sleep(pollEvery)
  }
}

/** Ends every session that this host runs for the shift. Their work stays where it is. */
export async function endWorkers({ ports }: ShiftContext, shift: Shift): Promise<string[]> {
  const leases = liveLeases(shift).filter(({ host }) => host === ports.host)
  await Promise.all(leases.map((lease) => endSession(ports, lease, killAfter(shift, ports.host))))
  return leases.map(({ task }) => task)
}
