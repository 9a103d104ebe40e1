import { messageOf } from '../../failure.js'
import { minute, second } from '../../limits.js'
import type { Shift } from '../../projections/shift/state.js'
import { refuseGrant } from '../../rules/grant.js'
import { nextSteps } from '../../rules/next-steps.js'
import { findHandle, type Handle, type ShiftRef } from '../handle.js'
import { attending } from '../hosts/attend.js'
import { unsupervised } from '../sessions/reap.js'
import { type Tick, tick } from '../tick/tick.js'
import type { World } from '../world.js'
import { patienceOf } from './patience.js'
import { retryUnfinished } from './unfinished.js'

export interface RunOptions {
  /** Leaves the shift open and its workers running. */
  signal: AbortSignal
  /** Called after each tick and, once the shift is open, whenever its ledger may have grown. */
  onProgress?(last: Tick, handle: Handle | undefined): Promise<void> | void
}

export type RunEnd = 'closed' | 'stopped' | 'refused' | 'interrupted'

const lookEvery = 500
/** For what no look shows, such as a new task file. */
const tickEvery = minute

/** What a tick would find changed, beyond the steps that the ledger shows. */
async function landmarks({ world, claim, mind }: Handle, shift: Shift): Promise<string> {
  const brief = await mind.read(claim.brief).catch(messageOf)
  const window = refuseGrant(shift, world.host, world.clock.now())?.code
  return JSON.stringify([await world.home.stopFile(claim.slot), brief, await mind.branch(), shift.milestone, window])
}

/** Sleeps until the ledger grows, or it is time for another look. */
async function doze({ world, journal }: Handle, seq: number, ms: number, signal: AbortSignal): Promise<void> {
  const woken = new AbortController()
  const wake = (): void => woken.abort()
  const unwatch = journal.log.watch(wake)
  signal.addEventListener('abort', wake)
  try {
    if ((await journal.state()).head.seq === seq) await world.clock.sleep(ms, woken.signal)
  } finally {
    unwatch()
    signal.removeEventListener('abort', wake)
  }
}

async function hasSteps(handle: Handle): Promise<boolean> {
  const { world, journal } = handle
  const facts = { host: world.host, hasOrphans: (await unsupervised(handle)).length > 0 }
  return nextSteps(await journal.state(), facts, world.clock.now()).steps.length > 0
}

async function awaitWork(handle: Handle, before: string, last: Tick, options: RunOptions): Promise<void> {
  const { world, journal } = handle
  const began = world.clock.now()
  for (let now = began; !options.signal.aborted && Math.abs(now - began) < tickEvery; now = world.clock.now()) {
    const shift = await journal.state()
    const { seq } = shift.head
    if ((await landmarks(handle, shift)) !== before || (await hasSteps(handle))) return
    await options.onProgress?.(last, handle)
    await doze(handle, seq, lookEvery, options.signal)
  }
}

/** While `run` waits for `dispatched`, a brief that does not read is most likely being saved. */
function endOf({ action, refusal }: Tick, handle: Handle | undefined, isWaiting: boolean): RunEnd | undefined {
  if (handle && !handle.claim.open) return 'closed'
  if (action === 'stopped') return 'stopped'
  return handle || refusal?.code === 'not-yet' || (isWaiting && refusal?.code === 'bad-brief') ? undefined : 'refused'
}

/** Ticks a shift whenever there is cause, until nothing more can happen without a person. */
export async function run(world: World, ref: ShiftRef, options: RunOptions): Promise<{ end: RunEnd; last: Tick }> {
  const { signal } = options
  const patience = patienceOf(world, ref, signal)
  let [fruitless, isWaiting] = [0, false]
  let last: Tick = { action: 'busy', reason: 'no tick has ended yet', spawned: [] }

  async function tickAndWait(): Promise<RunEnd | undefined> {
    const known = await findHandle(world, ref)
    const shift = await known?.journal.state()
    const news = shift?.news
    const before = known && shift ? await landmarks(known, shift) : ''
    last = await tick(world, ref, { closeWhenDone: true })
    const handle = await findHandle(world, ref)
    await options.onProgress?.(last, handle)
    const end = endOf(last, handle, isWaiting)
    if (end && handle) await retryUnfinished(handle, signal)
    if (end) return end
    isWaiting = true
    // Ticks that achieve nothing come ever more slowly, so that no step that cannot be done fills the ledger.
    fruitless = (await handle?.journal.state())?.news === news ? fruitless + 1 : 0
    const restless = handle && (last.action === 'busy' || (await hasSteps(handle)))
    await attending(handle, async () => {
      if (restless && fruitless > 1) await world.clock.sleep(Math.min(100 * 2 ** fruitless, 10 * second), signal)
      await (handle ? awaitWork(handle, before, last, options) : world.clock.sleep(lookEvery, signal))
    })
    return undefined
  }

  for (;;) {
    try {
      const end = await tickAndWait()
      if (end) return { end, last }
      patience.succeeded()
    } catch (error) {
      await patience.waitOut(error, isWaiting)
    }
    if (signal.aborted) return { end: 'interrupted', last }
  }
}
