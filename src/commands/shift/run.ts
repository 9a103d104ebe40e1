import { messageOf } from '../../failure.js'
import { minute, second } from '../../limits.js'
import type { Shift } from '../../projections/shift/state.js'
import { isExpired, refuseGrant } from '../../rules/grant.js'
import { isTickDue } from '../../rules/wake.js'
import { findHandle, type Handle, type ShiftRef } from '../handle.js'
import { attending, throughOutages } from '../hosts/attend.js'
import { registryOf } from '../registry.js'
import { unsupervised } from '../sessions/reap.js'
import type { Tick } from '../tick/idle.js'
import { tick } from '../tick/tick.js'
import type { World } from '../world.js'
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
const failuresInARow = 5

/** What a tick would find changed, beyond the chores that the ledger shows. */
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

/** It only saves time, so its failure is left for the launch to meet and to record. */
function standBy({ world, claim }: Handle): Promise<void> {
  return world.processes.standBy(claim.slot).catch(() => undefined)
}

async function awaitWork(handle: Handle, before: string, last: Tick, options: RunOptions): Promise<void> {
  const { world, journal } = handle
  const began = world.clock.now()
  for (let now = began; !options.signal.aborted && Math.abs(now - began) < tickEvery; now = world.clock.now()) {
    const shift = await journal.state()
    const { seq } = shift.head
    if (shift.closed || isTickDue(shift, world.host, now) || (await landmarks(handle, shift)) !== before) return
    if ((await unsupervised(handle)).length > 0) return
    if (shift.live.size > 0 && now - began >= lookEvery) await standBy(handle)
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

async function drive(world: World, ref: ShiftRef, options: RunOptions): Promise<{ end: RunEnd; last: Tick }> {
  const { signal } = options
  for (let [failures, fruitless, isWaiting] = [0, 0, false]; ; isWaiting = true) {
    const known = await findHandle(world, ref)
    const shift = await known?.journal.state()
    const news = shift?.news
    const before = known && shift ? await landmarks(known, shift) : ''
    const last = await tick(world, ref, { closeWhenDone: true }).catch((error): Tick => {
      // Workers are running, and a full disk or a lost connection may pass.
      if (!known || ++failures >= failuresInARow) throw error
      world.warn(messageOf(error))
      return { action: 'busy', reason: messageOf(error), spawned: [] }
    })
    const handle = await findHandle(world, ref)
    await options.onProgress?.(last, handle)
    const end = endOf(last, handle, isWaiting)
    if (end && handle) await retryUnfinished(handle, signal)
    if (end) return { end, last }
    if (last.action !== 'busy') failures = 0
    // Ticks that achieve nothing come ever more slowly, so that no chore that cannot be done fills the ledger.
    fruitless = (await handle?.journal.state())?.news === news ? fruitless + 1 : 0
    const restless =
      handle && (last.action === 'busy' || isTickDue(await handle.journal.state(), world.host, world.clock.now()))
    await attending(handle, async () => {
      if (restless && fruitless > 1) await world.clock.sleep(Math.min(100 * 2 ** fruitless, 10 * second), signal)
      await (handle ? awaitWork(handle, before, last, options) : world.clock.sleep(lookEvery, signal))
    })
    if (signal.aborted) return { end: 'interrupted', last }
  }
}

/** Ticks a shift whenever there is cause, until nothing more can happen without a person. */
export function run(world: World, ref: ShiftRef, options: RunOptions): ReturnType<typeof drive> {
  const isWorthWaiting = async (): Promise<boolean> => {
    const claim = (await registryOf(world).state()).claims.get(ref.slot)
    return !!claim?.open && !options.signal.aborted && !isExpired(claim.grant, world.clock.now())
  }
  return throughOutages(world, isWorthWaiting, () => drive(world, ref, options))
}
