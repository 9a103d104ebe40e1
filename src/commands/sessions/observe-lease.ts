import type { SessionFolder } from '../../adapters/ports/home.js'
import { parseWorkerLine } from '../../documents/worker-line.js'
import type { Ending } from '../../events/session.js'
import type { Timing } from '../../events/values.js'
import { messageOf } from '../../failure.js'
import { second } from '../../limits.js'
import type { Lease } from '../../projections/shift/state.js'
import { isoTime } from '../../projections/text.js'
import { endingOf } from '../../rules/leases/ending.js'
import type { Handle } from '../handle.js'
import type { LeaseRecord } from './lease-record.js'
import type { Progress } from './run-session.js'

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
  { world, journal }: Handle,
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
      const data = { host: world.host, from: isoTime(slept.from), to: isoTime(slept.to) }
      await record.decide(() => [{ type: 'host.slept', data }])
    }
    await record.drain(false)
    if (usage.tokens !== null && awake - meteredAt >= meterEvery) {
      await record.meter(usage)
      meteredAt = awake
    }
  }

  /** Returns the tokens that could not be recorded. */
  async function tryToWrite(progress: Progress): Promise<number> {
    let hasFailed = false
    const complain = (error: unknown): void => {
      if (messageOf(error) !== lastFailure) world.warn(messageOf(error))
      lastFailure = messageOf(error)
      hasFailed = true
    }
    await write(progress).catch(complain)
    await journal.state().catch(complain)
    if (!hasFailed) return 0
    const unmetered = Math.max(0, (progress.usage.tokens ?? 0) - (lease().metered?.tokens ?? 0))
    return unmetered + (await waitingTokens(record.folder, lease().outbox.offset).catch(() => 0))
  }

  /** An agent tells its use through files, so on a full disk nothing would hold it to the budget. */
  async function spendsUnseen(awake: number): Promise<boolean> {
    if (journal.lastKnown().brief.tokenBudget === null || !granted.agent || awake - roomSeenAt < meterEvery)
      return false
    roomSeenAt = awake
    return record.folder.isDiskFull()
  }

  return async (progress) => {
    const { awake } = progress
    const unrecorded = await tryToWrite(progress)
    if (lease().finishedAt) finishedAt ??= awake
    const ending = endingOf(
      journal.lastKnown(),
      lease(),
      timing,
      awake - (finishedAt ?? awake),
      world.clock.now(),
      unrecorded,
    )
    return ending ?? ((await spendsUnseen(awake)) ? 'cut-off' : undefined)
  }
}
