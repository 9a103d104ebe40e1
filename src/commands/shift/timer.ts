import { lastPassFile } from '../../adapters/ports/timers.js'
import { startIdleChains } from '../../attention/commands/chains.js'
import { type AutomationPass, type MindFailure, passAutomations } from '../../automations/commands/pass.js'
import { messageOf } from '../../failure.js'
import { claimsOf } from '../../projections/home.js'
import { isoTime } from '../../text/wording.js'
import type { Ports } from '../ports.js'
import { registeredMinds, registryOf } from '../registry.js'
import { findContext, type ShiftRef } from './context.js'
import { isAtRest } from './stop-files.js'
import { type Tick, tick } from './tick.js'
import { dueShifts } from './upcoming.js'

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

async function tickShift(ports: Ports, ref: ShiftRef): Promise<ShiftNote> {
  const { mind, slot } = ref
  const context = await findContext(ports, ref)
  if (context && (await isAtRest(context)))
    return { mind, slot, action: 'stopped', reason: 'it is left alone', spawned: [] }
  const { action, reason, spawned, refusal } = await tick(ports, ref)
  return { mind, slot, action: refusal ? 'refused' : action, reason, spawned }
}

async function passShifts(ports: Ports, failures: MindFailure[]): Promise<ShiftNote[]> {
  const notes: ShiftNote[] = []
  for (const [mind, config] of await registeredMinds(ports)) {
    const fail = (error: unknown): [] => {
      failures.push({ mind, error: messageOf(error) })
      return []
    }
    const tickAll = async (refs: ShiftRef[]): Promise<void> => {
      for (const ref of refs) notes.push(...[await tickShift(ports, ref).catch(fail)].flat())
    }
    await tickAll(claimsOf(await registryOf(ports).state(), mind).filter(({ open }) => open))
    await tickAll(await dueShifts(ports, mind, config).catch(fail))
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
export async function dispatch(ports: Ports): Promise<Pass> {
  const failures: MindFailure[] = []
  const shifts = await passShifts(ports, failures)
  const { automations, failures: more } = await passAutomations(ports)
  failures.push(...more)
  const pass: Pass = {
    ok: problemsOf({ shifts, failures }).length === 0,
    at: isoTime(ports.clock.now()),
    stopped: (await ports.home.stopFile()) !== undefined,
    shifts,
    automations,
    failures,
  }
  const isQuiet = shifts.every(({ action }) => action === 'refused' || action === 'stopped')
  if (!pass.stopped && isQuiet) await startIdleChains(ports)
  await ports.home.write(lastPassFile, JSON.stringify({ at: pass.at, problems: problemsOf(pass).map(ports.mask) }))
  return pass
}

/** Whether the pass left a shift open, and not stopped. */
export async function hasRunningShift(ports: Ports, { shifts }: Pass): Promise<boolean> {
  const registry = await registryOf(ports).state()
  return shifts.some(
    ({ mind, slot, action }) =>
      action !== 'stopped' && claimsOf(registry, mind).some((claim) => claim.open && claim.slot === slot),
  )
}
