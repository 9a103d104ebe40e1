import { isPermanent } from '../../events/permanent.js'
import { messageOf } from '../../failure.js'
import { limits, minute, second } from '../../limits.js'
import { hostOf } from '../../projections/shift/lookups.js'
import type { Shift } from '../../projections/shift/state.js'
import { pendingWithdrawals } from '../../rules/merge/withdraw.js'
import { isExpired, refuseGrant } from '../../rules/shift/grant.js'
import { nextSteps } from '../../rules/shift/next-steps.js'
import { isRetryDue } from '../../rules/shift/retry.js'
import { postDigest } from '../digest/post.js'
import { withHeartbeat } from '../hosts/heartbeat.js'
import { unsupervised } from '../lease/reap.js'
import { withdrawMerges } from '../merge/withdraw.js'
import { commitShift } from '../mind/commit.js'
import type { Ports } from '../ports.js'
import { findContext, type ShiftContext, type ShiftRef } from './context.js'
import { runRetryOf } from './retry.js'
import type { Pacing } from './steps.js'
import { type Tick, tick } from './tick.js'

function whatIsOwed(shift: Shift, now: number): string | undefined {
  const [queued] = pendingWithdrawals(shift, now)
  if (queued) return `${queued.url} may still merge: ${queued.intent.withdrawal?.reason ?? 'it is being withdrawn'}`
  const failures = shift.closed ? [shift.commitFailure, shift.postFailure] : []
  return failures.find((failure) => failure && !isPermanent(failure))?.reason
}

/** Waits out a failure that would leave a stopped or closed shift with a merge queued, or with no commit or digest. */
export async function retryUnfinished(context: ShiftContext, signal: AbortSignal): Promise<void> {
  const { ports, journal, mind } = context
  const { clock } = ports
  for (let told: string | undefined; !signal.aborted; await clock.sleep(second, signal)) {
    await withdrawMerges(context)
    const { closed, commitFailure, postFailure } = await journal.state()
    if (closed && commitFailure && isRetryDue(commitFailure, clock.now()))
      await commitShift(context, await mind.config())
    if (postFailure && isRetryDue(postFailure, clock.now())) await postDigest(context)
    const shift = await journal.state()
    const owed = whatIsOwed(shift, clock.now())
    if (owed === undefined || isExpired(shift.brief, clock.now())) return
    if (owed !== told) ports.warn(`${owed}\nThis is tried again until review-at.`)
    told = owed
  }
}

export interface RunOptions {
  /** Leaves the shift open and its workers running. */
  signal: AbortSignal
  /** Called after each tick and, once the shift is open, whenever its ledger may have grown, within a tick too. */
  onProgress?(last: Tick, context: ShiftContext | undefined): Promise<void> | void
}

export type RunEnd = 'closed' | 'stopped' | 'refused' | 'interrupted'

const pollEvery = 500
/** For what no look shows, such as a new task file. */
const tickEvery = minute

/** What a tick would find changed, beyond the steps that the ledger shows. */
async function watchedInputs({ ports, claim, mind }: ShiftContext, shift: Shift): Promise<string> {
  const brief = await mind.read(claim.brief).catch(messageOf)
  const window = refuseGrant(shift, ports.host, ports.clock.now())?.code
  return JSON.stringify([await ports.home.stopFile(claim.slot), brief, await mind.branch(), shift.milestone, window])
}

/** Sleeps until the ledger grows, or it is time for another look. */
async function sleepUntilChange(
  { ports, journal }: ShiftContext,
  seq: number,
  ms: number,
  signal: AbortSignal,
): Promise<void> {
  const woken = new AbortController()
  const wake = (): void => woken.abort()
  const unwatch = journal.log.watch(wake)
  signal.addEventListener('abort', wake)
  try {
    if ((await journal.state()).head.seq === seq) await ports.clock.sleep(ms, woken.signal)
  } finally {
    unwatch()
    signal.removeEventListener('abort', wake)
  }
}

async function lacksConfig({ ports, journal, mind }: ShiftContext): Promise<boolean> {
  const { suspended, settings } = hostOf(await journal.state(), ports.host)
  if (!suspended) return false
  const hasLeft = settings?.mindBranch !== undefined && settings.mindBranch !== (await mind.branch())
  return hasLeft || !(await mind.config().catch(() => undefined))
}

async function hasSteps(context: ShiftContext): Promise<boolean> {
  const { ports, journal } = context
  const facts = {
    host: ports.host,
    hasOrphans: (await unsupervised(context)).length > 0,
    lacksConfig: await lacksConfig(context),
  }
  return nextSteps(await journal.state(), facts, ports.clock.now()).steps.length > 0
}

async function awaitWork(context: ShiftContext, before: string, last: Tick, options: RunOptions): Promise<void> {
  const { ports, journal } = context
  const began = ports.clock.now()
  for (let now = began; !options.signal.aborted && Math.abs(now - began) < tickEvery; now = ports.clock.now()) {
    const shift = await journal.state()
    const { seq } = shift.head
    if ((await watchedInputs(context, shift)) !== before || (await hasSteps(context))) return
    await options.onProgress?.(last, context)
    await sleepUntilChange(context, seq, pollEvery, options.signal)
  }
}

/** While `run` waits for `dispatched`, a brief that does not read is most likely being saved. */
function endOf({ action, refusal }: Tick, context: ShiftContext | undefined, isWaiting: boolean): RunEnd | undefined {
  if (context && !context.claim.open) return 'closed'
  if (action === 'stopped') return 'stopped'
  return context || refusal?.code === 'not-yet' || (isWaiting && refusal?.code === 'bad-brief') ? undefined : 'refused'
}

const underWay: Tick = { action: 'busy', reason: 'a tick is under way', spawned: [] }

function pacingOf({ clock }: Ports, { signal, onProgress }: RunOptions): Pacing {
  const began = clock.now()
  return {
    onStep: (context) => onProgress?.(underWay, context),
    isTimeUp: () => signal.aborted || clock.now() - began >= limits.tickMs,
  }
}

/** Ticks a shift whenever there is cause, until nothing more can happen without a person. */
export async function run(ports: Ports, ref: ShiftRef, options: RunOptions): Promise<{ end: RunEnd; last: Tick }> {
  const { signal } = options
  const retry = runRetryOf(ports, ref, signal)
  let [fruitless, isWaiting] = [0, false]
  let last = underWay

  async function tickAndWait(): Promise<RunEnd | undefined> {
    const known = await findContext(ports, ref)
    const shift = await known?.journal.state()
    const news = shift?.news
    const before = known && shift ? await watchedInputs(known, shift) : ''
    last = await tick(ports, ref, { closeWhenDone: true, pacing: pacingOf(ports, options) })
    const context = await findContext(ports, ref)
    await options.onProgress?.(last, context)
    const end = endOf(last, context, isWaiting)
    if (end && context) await retryUnfinished(context, signal)
    if (end) return end
    isWaiting = true
    // Ticks that achieve nothing come ever more slowly, so that no step that cannot be done fills the ledger.
    fruitless = (await context?.journal.state())?.news === news ? fruitless + 1 : 0
    const restless = context && (last.action === 'busy' || (await hasSteps(context)))
    await withHeartbeat(context, async () => {
      if (restless && fruitless > 1) await ports.clock.sleep(Math.min(100 * 2 ** fruitless, 10 * second), signal)
      await (context ? awaitWork(context, before, last, options) : ports.clock.sleep(pollEvery, signal))
    })
    return undefined
  }

  for (;;) {
    try {
      const end = await tickAndWait()
      if (end) return { end, last }
      retry.succeeded()
    } catch (error) {
      await retry.waitOut(error, isWaiting)
    }
    if (signal.aborted) return { end: 'interrupted', last }
  }
}
