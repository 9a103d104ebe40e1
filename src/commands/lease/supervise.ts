import type { SessionFolder } from '../../adapters/ports/home.js'
import type { Liveness } from '../../adapters/ports/processes.js'
import { parseWorkerLine } from '../../documents/worker-line.js'
import type { Checkout } from '../../events/lease.js'
import type { Ending } from '../../events/session.js'
import type { ProcessId, Timing } from '../../events/values.js'
import { causeOf, messageOf } from '../../failure.js'
import { second } from '../../limits.js'
import { isGathering } from '../../projections/evidence/base.js'
import { isRecheck } from '../../projections/shift/lookups.js'
import { budgetsOf } from '../../projections/shift/spending.js'
import type { Lease } from '../../projections/shift/state.js'
import { endingOf, reapUnspawned } from '../../rules/lease/reap.js'
import { refuseGrant } from '../../rules/shift/grant.js'
import { isStopped } from '../../rules/shift/stop.js'
import { isoTime } from '../../text/wording.js'
import { resultsIn, withTestRun } from '../evidence/job.js'
import { type Heartbeat, startHeartbeat, throughOutages } from '../hosts/heartbeat.js'
import { actorOf } from '../ports.js'
import type { ShiftContext } from '../shift/context.js'
import { discardCheckouts, environmentOf, type Job, startOf } from './job.js'
import { hasGrown, type LeaseRecord, leaseRecord } from './record.js'
import { type Finished, type Progress, runSession, withSurvivors } from './session.js'

const meterEvery = 5 * second

/** The tokens that a worker has reported in outbox lines which the ledger lacks. */
async function waitingTokens(folder: SessionFolder, offset: number): Promise<number> {
  const lines = await folder.outbox(offset, false)
  const last = lines.at(-1)
  if (!last) return 0
  const said = lines.map(({ text }) => parseWorkerLine(text))
  const tokens = said.reduce((sum, it) => sum + ('line' in it && it.line.kind === 'usage' ? it.line.tokens : 0), 0)
  return tokens + (await waitingTokens(folder, last.end))
}

/**
 * Records a running lease's progress, and says why it must end, if it must. While the ledger cannot be written or read,
 * the limits are judged on its last known state and on what the session's own folder shows.
 */
export function observeLease(
  { ports, journal }: ShiftContext,
  record: LeaseRecord,
  granted: Lease,
  timing: Timing,
): (progress: Progress) => Promise<Ending | undefined> {
  const lease = (): Lease => journal.lastKnown().leases.get(granted.lease) ?? granted
  let [meteredAt, roomSeenAt] = [Number.NEGATIVE_INFINITY, 0]
  let finishedAt: number | undefined
  let lastFailure: string | undefined

  async function write({ usage, awake, slept }: Progress): Promise<void> {
    if (slept) {
      const data = { host: ports.host, from: isoTime(slept.from), to: isoTime(slept.to) }
      await record.decide(() => [{ type: 'host.slept', data }])
    }
    await record.drain(false)
    if ((usage.tokens ?? usage.costUsd) !== null && awake - meteredAt >= meterEvery) {
      await record.meter(usage)
      meteredAt = awake
    }
  }

  /** Returns the lease, with any use that could not be recorded. */
  async function tryToWrite(progress: Progress): Promise<Lease> {
    let hasFailed = false
    const complain = (error: unknown): void => {
      if (messageOf(error) !== lastFailure) ports.warn(messageOf(error))
      lastFailure = messageOf(error)
      hasFailed = true
    }
    await write(progress).catch(complain)
    await journal.state().catch(complain)
    if (!hasFailed) return lease()
    const known = { ...lease() }
    const waiting = await waitingTokens(record.folder, known.outbox.offset).catch(() => 0)
    const metered = hasGrown(progress.usage, known.metered) ? progress.usage : known.metered
    return { ...known, metered, reportedTokens: (known.reportedTokens ?? 0) + waiting }
  }

  /** An agent tells its use through files, so on a full disk nothing would hold it to the budget. */
  async function spendsUnseen(awake: number): Promise<boolean> {
    if (budgetsOf(journal.lastKnown().brief).length === 0 || !granted.agent || awake - roomSeenAt < meterEvery)
      return false
    roomSeenAt = awake
    return record.folder.isDiskFull()
  }

  return async (progress) => {
    const { awake } = progress
    const seen = await tryToWrite(progress)
    if (seen.finishedAt) finishedAt ??= awake
    const ending = endingOf(journal.lastKnown(), seen, timing, awake - (finishedAt ?? awake), ports.clock.now())
    return ending ?? ((await spendsUnseen(awake)) ? 'cut-off' : undefined)
  }
}

interface LeaseContext {
  context: ShiftContext
  record: LeaseRecord
  lease: Lease
  job: Job
  signal: AbortSignal
  heartbeat: Heartbeat | undefined
}

/** How long a new supervisor waits for a store that is restarting. */
const firstContact = 20 * second

async function checkOut({ context: { ports }, lease, job, signal }: LeaseContext): Promise<Checkout[]> {
  if (lease.role === 'work' || job.repos.length === 0)
    return ports.worktrees.prepare(job.workspace, lease.task, job.repos, signal, job.stack)
  const checkouts: Checkout[] = []
  // A stacked change is checked on its parents, which its head holds, and not on the base.
  const isStacked = job.stack?.parents.some(({ landing }) => landing === null)
  const isMerged = lease.role === 'check' && !lease.gathers && !isStacked && !job.isCandidate
  for (const [index, repo] of job.repos.entries()) {
    const head = lease.heads[index]?.head ?? ''
    checkouts.push(await ports.worktrees.checkOut(job.workspace, repo, head, isMerged, signal, job.isKept))
  }
  return checkouts
}

/** Setup may have taken minutes, so STOP and the grant are looked at once more before the gate opens. */
async function admit(
  { context, record, lease, job }: LeaseContext,
  process: ProcessId,
  checkouts: Checkout[],
): Promise<boolean> {
  const stopFile = await context.ports.home.stopFile(context.claim.slot)
  await record.decide((shift, current, now) => {
    const refused = isRecheck(current) ? undefined : refuseGrant(shift, current.host, now)
    // safeguard: second look at STOP: a session
    if (stopFile || (isRecheck(current) && isStopped(shift))) return reapUnspawned(current, 'a STOP came first')
    if (refused && refused.code !== 'not-yet' && refused.code !== 'suspended')
      return reapUnspawned(current, refused.reason)
    return [
      {
        type: 'worker.spawned',
        data: {
          task: lease.task,
          lease: lease.lease,
          process,
          folder: job.workspace,
          checkouts,
          sandbox: job.sandbox?.settings ?? null,
        },
      },
    ]
  })
  const current = (await context.journal.state()).leases.get(lease.lease)
  return !!current?.process && !current.end
}

function killTime({ job, heartbeat }: LeaseContext): number {
  return Math.min(job.timing.kill, heartbeat?.kill ?? job.timing.kill)
}

async function prepareAndRun(leaseContext: LeaseContext): Promise<Finished | undefined> {
  const { context, record, lease, job, signal, heartbeat } = leaseContext
  const checkouts = await checkOut(leaseContext)
  const observe = observeLease(context, record, lease, job.timing)
  return runSession(context.ports, {
    ...job,
    timing: { ...job.timing, kill: killTime(leaseContext) },
    folder: record.folder,
    counted: lease.resumes?.used,
    cwd: startOf(checkouts) ?? job.workspace,
    env: environmentOf(context.claim, leaseContext.lease, job, checkouts),
    signal,
    admit: (process) => admit(leaseContext, process, checkouts),
    observe: heartbeat ? (progress) => Promise.race([heartbeat.cut, observe(progress)]) : observe,
  })
}

async function recordEnd({ record, lease }: LeaseContext, { exit, transcript }: Finished): Promise<void> {
  try {
    await record.drain(true)
    await record.meter(transcript.usage)
    const results = isGathering(lease) ? await resultsIn(record.folder, lease) : []
    if (results.length > 0) await record.decide(() => results)
    await record.exited(exit)
  } catch (error) {
    await record.folder.leaveExit(exit)
    throw error
  }
}

async function carryOut(leaseContext: LeaseContext): Promise<void> {
  const { context, record, lease, job } = leaseContext
  let left: Liveness = 'gone'
  const finished = await prepareAndRun(leaseContext)
    .finally(async () => {
      // A server that `setup` started is there for the session, and for no longer.
      left = await context.ports.processes.endDescendants(killTime(leaseContext))
    })
    .catch(async (error) => {
      if (!(await record.decide((_shift, current) => reapUnspawned(current, messageOf(error), causeOf(error).code))))
        throw error
    })
  const hasEndedWell = finished?.exit.code === 0 && !finished.exit.survivors && left === 'gone'
  if (!job.isKept || !hasEndedWell) await discardCheckouts(context.ports, lease, job)
  if (!finished) return
  const exit =
    lease.agent || isGathering(lease)
      ? finished.exit
      : await withTestRun(context.ports, record.folder, job, finished.exit)
  await recordEnd(leaseContext, { ...finished, exit: withSurvivors(exit, left) })
}

/** Holds one lease for its life. Of any number of supervisors started for it, the ledger accepts one. */
export async function supervise(context: ShiftContext, id: string, signal: AbortSignal): Promise<void> {
  const { ports, journal } = context
  const record = leaseRecord(context, id, actorOf(ports, 'supervisor'))
  const supervisor = await ports.processes.self()
  const began = ports.clock.now()
  await throughOutages(ports, () => ports.clock.now() - began < firstContact, journal.state)
  const accepted = await record.decide((_shift, { task, supervisor: other }) =>
    other ? [] : [{ type: 'lease.accepted', data: { task, lease: id, supervisor } }],
  )
  const lease = await journal.copy(({ leases }) => leases.get(id))
  if (!accepted || !lease) return
  const job = (await record.folder.job()) as Job
  const heartbeat = await startHeartbeat(context)
  await carryOut({ context, record, lease, job, signal, heartbeat }).finally(heartbeat?.drop)
}
