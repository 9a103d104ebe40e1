import { wakefulness } from '../../adapters/keep-awake.js'
import { findHandle, type ShiftRef } from '../../commands/handle.js'
import { checkBrief } from '../../commands/shift/check-brief.js'
import { closedAlready } from '../../commands/shift/clearance.js'
import { refuseMissingProgram } from '../../commands/shift/programs.js'
import { readBrief } from '../../commands/shift/read-brief.js'
import { type RunEnd, run } from '../../commands/shift/run.js'
import type { World } from '../../commands/world.js'
import { Failure } from '../../failure.js'
import { commandLine } from '../../projections/command-line.js'
import { shiftProjection } from '../../projections/shift/projection.js'
import { statusOf } from '../../projections/status.js'
import { printable } from '../../projections/text.js'
import type { Handler } from '../command.js'
import { shiftRef } from '../find/shift.js'
import { interruption } from '../signals.js'
import { progressView } from '../views/progress.js'
import { statusView } from '../views/status.js'

function nextStep(end: RunEnd, slot: string): string {
  if (end === 'stopped') return `Stopped. \`${commandLine('resume', slot)}\` lifts the STOP; then run it again.`
  if (end === 'closed')
    return `Next: \`${commandLine('digest', slot)}\` to read, \`${commandLine('review', slot)}\` to act.`
  return `Any workers are still running. \`${commandLine('run', slot)}\` goes on; \`${commandLine('stop', slot, '--kill')}\` ends them.`
}

/** A brief for later is judged only when it is due, and by then its writer may be asleep. */
async function warnAhead(world: World, ref: ShiftRef): Promise<void> {
  const now = world.clock.now()
  const mind = world.mind(ref.mind, ref.config)
  const { brief } = await readBrief(mind, ref.brief, now)
  if (!brief || Date.parse(brief.dispatched) <= now) return
  const errors = (await checkBrief(world, ref, now)).errors.map(({ message }) => message)
  const config = await mind.config().catch(() => undefined)
  const missing = config && (await refuseMissingProgram(world, config, brief))
  for (const message of missing ? [...errors, missing.reason] : errors)
    world.warn(`Unless this is mended before it is due, ${ref.slot} will be refused: ${message}`)
}

export const handler: Handler = async (call) => {
  const world = await call.world()
  const ref = await shiftRef(call, call.args[0], 'start')
  const before = await (await findHandle(world, ref))?.journal.state()
  if (before?.closed) world.warn(closedAlready(ref.slot))
  if (!before && !(await world.home.stopFile(ref.slot))) await warnAhead(world, ref)
  const view = progressView(before?.head.seq ?? 0)
  const stayAwake = wakefulness(world.warn)
  stayAwake(true)
  const { end, last } = await run(world, ref, { signal: interruption(), onProgress: view.onProgress }).finally(() => {
    view.end()
    stayAwake(false)
  })
  if (end === 'refused') throw new Failure(last.refusal?.code ?? 'refused', `${ref.slot} is refused: ${last.reason}`)
  const shift = await (await findHandle(world, ref))?.journal.state()
  const next = printable(nextStep(end, ref.slot))
  if (!shift) {
    const unopened = statusOf(shiftProjection.initial())
    return { json: { ...unopened, slot: ref.slot, state: end === 'stopped' ? end : 'open' }, text: next }
  }
  const { commitFailure, committed } = shift
  const mind = commitFailure ? `The Mind was not written: ${commitFailure.reason}` : committed?.advice
  if (mind) world.warn(mind)
  const status = statusOf(shift)
  return { json: status, text: `${statusView(status)}\n\n${next}`, exitCode: commitFailure && end === 'closed' ? 1 : 0 }
}
