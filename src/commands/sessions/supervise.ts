import type { Liveness } from '../../adapters/ports/processes.js'
import type { Checkout } from '../../events/shift/leases.js'
import type { ProcessId } from '../../events/values.js'
import { causeOf, messageOf } from '../../failure.js'
import { second } from '../../limits.js'
import type { Lease } from '../../projections/shift/state.js'
import { refuseGrant } from '../../rules/grant.js'
import { reapUnspawned } from '../../rules/leases/reap.js'
import type { Handle } from '../handle.js'
import { throughOutages } from '../hosts/attend.js'
import { holdLifeline, type Lifeline } from '../hosts/lifeline.js'
import { actorOf } from '../world.js'
import { withSurvivors } from './end-session.js'
import { discardCheckouts, environmentOf, type Job } from './job.js'
import { type LeaseRecord, leaseRecord } from './lease-record.js'
import { observeLease } from './observe-lease.js'
import type { Finished } from './read-session.js'
import { runSession } from './run-session.js'

interface Charge {
  handle: Handle
  record: LeaseRecord
  lease: Lease
  job: Job
  signal: AbortSignal
  lifeline: Lifeline | undefined
}

/** How long a new supervisor waits for a store that is restarting. */
const firstContact = 20 * second

async function checkOut({ handle: { world }, lease, job, signal }: Charge): Promise<Checkout[]> {
  if (lease.role === 'work' || job.repos.length === 0)
    return world.worktrees.prepare(job.workspace, lease.task, job.repos, signal)
  const checkouts: Checkout[] = []
  for (const [index, repo] of job.repos.entries()) {
    const head = lease.heads[index]?.head ?? ''
    checkouts.push(await world.worktrees.checkOut(job.workspace, repo, head, lease.role === 'check', signal))
  }
  return checkouts
}

/** Setup may have taken minutes, so STOP and the grant are looked at once more before the gate opens. */
async function admit(
  { handle, record, lease, job }: Charge,
  process: ProcessId,
  checkouts: Checkout[],
): Promise<boolean> {
  const stopFile = await handle.world.home.stopFile(handle.claim.slot)
  await record.decide((shift, current, now) => {
    const refused = refuseGrant(shift, current.host, now)
    // safeguard: second look at STOP: a session
    if (stopFile) return reapUnspawned(current, 'a STOP came first')
    if (refused && refused.code !== 'not-yet' && refused.code !== 'suspended')
      return reapUnspawned(current, refused.reason)
    return [
      {
        type: 'worker.spawned',
        data: { task: lease.task, lease: lease.lease, process, folder: job.workspace, checkouts },
      },
    ]
  })
  const current = (await handle.journal.state()).leases.get(lease.lease)
  return !!current?.process && !current.end
}

function killTime({ job, lifeline }: Charge): number {
  return Math.min(job.timing.kill, lifeline?.kill ?? job.timing.kill)
}

async function prepareAndRun(charge: Charge): Promise<Finished | undefined> {
  const { handle, record, lease, job, signal, lifeline } = charge
  const checkouts = await checkOut(charge)
  const observe = observeLease(handle, record, lease, job.timing)
  return runSession(handle.world, {
    ...job,
    timing: { ...job.timing, kill: killTime(charge) },
    folder: record.folder,
    cwd: checkouts[0]?.path ?? job.workspace,
    env: environmentOf(handle.claim, charge.lease, job, checkouts),
    signal,
    admit: (process) => admit(charge, process, checkouts),
    observe: lifeline ? (progress) => Promise.race([lifeline.cut, observe(progress)]) : observe,
  })
}

async function recordEnd({ record }: Charge, { exit, transcript }: Finished): Promise<void> {
  try {
    await record.drain(true)
    await record.meter(transcript.usage)
    await record.exited(exit)
  } catch (error) {
    await record.folder.leaveExit(exit)
    throw error
  }
}

async function carryOut(charge: Charge): Promise<void> {
  const { handle, record, lease, job } = charge
  let left: Liveness = 'gone'
  const finished = await prepareAndRun(charge)
    .finally(async () => {
      // A server that `setup` started is there for the session, and for no longer.
      left = await handle.world.processes.endDescendants(killTime(charge))
    })
    .catch(async (error) => {
      if (!(await record.decide((_shift, current) => reapUnspawned(current, messageOf(error), causeOf(error).code))))
        throw error
    })
  await discardCheckouts(handle.world, lease, job)
  if (finished) await recordEnd(charge, { ...finished, exit: withSurvivors(finished.exit, left) })
}

/** Holds one lease for its life. Of any number of supervisors started for it, the ledger accepts one. */
export async function supervise(handle: Handle, id: string, signal: AbortSignal): Promise<void> {
  const { world, journal } = handle
  const record = leaseRecord(handle, id, actorOf(world, 'supervisor'))
  const supervisor = await world.processes.self()
  const began = world.clock.now()
  await throughOutages(world, () => world.clock.now() - began < firstContact, journal.state)
  const accepted = await record.decide((_shift, { task, supervisor: other }) =>
    other ? [] : [{ type: 'lease.accepted', data: { task, lease: id, supervisor } }],
  )
  const lease = await journal.copy(({ leases }) => leases.get(id))
  if (!accepted || !lease) return
  const job = (await record.folder.job()) as Job
  const lifeline = await holdLifeline(handle)
  await carryOut({ handle, record, lease, job, signal, lifeline }).finally(lifeline?.drop)
}
