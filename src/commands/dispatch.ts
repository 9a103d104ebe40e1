import { lastPassFile } from '../adapters/ports/timers.js'
import { messageOf } from '../failure.js'
import { claimsOf } from '../projections/home/registry.js'
import { isoTime } from '../projections/text.js'
import { startIdleChains } from './attention/start-idle.js'
import { type AutomationPass, type Mishap, passAutomations } from './automations/pass.js'
import { findHandle, type ShiftRef } from './handle.js'
import { registeredMinds, registryOf } from './registry.js'
import { isAtRest } from './shift/stop-files.js'
import { dueShifts } from './shift/upcoming.js'
import type { Tick } from './tick/tick.js'
import { tick } from './tick/tick.js'
import type { World } from './world.js'

interface ShiftNote extends Pick<ShiftRef, 'mind' | 'slot'>, Pick<Tick, 'reason' | 'spawned'> {
  /** `refused` is a due brief that could not open. */
  action: Tick['action'] | 'refused'
}

interface Pass extends AutomationPass {
  /** False when a Mind failed, or a due brief was refused. */
  ok: boolean
  at: string
  /** Whether the home's STOP is in force. */
  stopped: boolean
  shifts: ShiftNote[]
}

async function tickShift(world: World, ref: ShiftRef): Promise<ShiftNote> {
  const { mind, slot } = ref
  const handle = await findHandle(world, ref)
  if (handle && (await isAtRest(handle)))
    return { mind, slot, action: 'stopped', reason: 'it is left alone', spawned: [] }
  const { action, reason, spawned, refusal } = await tick(world, ref)
  return { mind, slot, action: refusal ? 'refused' : action, reason, spawned }
}

async function passShifts(world: World, failures: Mishap[]): Promise<ShiftNote[]> {
  const notes: ShiftNote[] = []
  for (const [mind, config] of await registeredMinds(world)) {
    const fail = (error: unknown): [] => {
      failures.push({ mind, error: messageOf(error) })
      return []
    }
    const tickAll = async (refs: ShiftRef[]): Promise<void> => {
      for (const ref of refs) notes.push(...[await tickShift(world, ref).catch(fail)].flat())
    }
    await tickAll(claimsOf(await registryOf(world).state(), mind).filter(({ open }) => open))
    await tickAll(await dueShifts(world, mind, config).catch(fail))
  }
  return notes
}

function problemsOf({ shifts, failures }: Pick<Pass, 'shifts' | 'failures'>): string[] {
  const refused = shifts.filter(({ action }) => action === 'refused')
  return [
    ...refused.map(({ slot, reason }) => `${slot}: ${reason}`),
    ...failures.map(({ mind, error }) => `${mind}: ${error}`),
  ]
}

/** One pass over every registered Mind: its shifts first, then its automations. It waits for no worker and no run. */
export async function dispatch(world: World): Promise<Pass> {
  const failures: Mishap[] = []
  const shifts = await passShifts(world, failures)
  const { automations, failures: more } = await passAutomations(world)
  failures.push(...more)
  const pass: Pass = {
    ok: problemsOf({ shifts, failures }).length === 0,
    at: isoTime(world.clock.now()),
    stopped: (await world.home.stopFile()) !== undefined,
    shifts,
    automations,
    failures,
  }
  const isQuiet = shifts.every(({ action }) => action === 'refused' || action === 'stopped')
  if (!pass.stopped && isQuiet) await startIdleChains(world)
  await world.home.write(lastPassFile, JSON.stringify({ at: pass.at, problems: problemsOf(pass).map(world.mask) }))
  return pass
}

/** Whether the pass left a shift open, and not stopped. */
export async function hasRunningShift(world: World, { shifts }: Pass): Promise<boolean> {
  const registry = await registryOf(world).state()
  return shifts.some(
    ({ mind, slot, action }) =>
      action !== 'stopped' && claimsOf(registry, mind).some((claim) => claim.open && claim.slot === slot),
  )
}
