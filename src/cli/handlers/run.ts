import { wakefulness } from '../../adapters/keep-awake.js'
import { warnOfQueued } from '../../commands/merge/withdraw.js'
import { checkBrief } from '../../commands/plan/check-brief.js'
import { readBrief } from '../../commands/plan/read-brief.js'
import type { Ports } from '../../commands/ports.js'
import { findContext, type ShiftRef } from '../../commands/shift/context.js'
import { closedAlready, refuseMissingProgram } from '../../commands/shift/open-guards.js'
import { type RunEnd, run } from '../../commands/shift/run.js'
import { Failure } from '../../failure.js'
import { shiftProjection } from '../../projections/shift/fold.js'
import { statusOf } from '../../projections/shift/status.js'
import { printable } from '../../text/printable.js'
import { commandLine } from '../../text/shell.js'
import type { Handler, Reply } from '../command.js'
import { shiftRef } from '../find/shift.js'
import { interruption } from '../signals.js'
import { progressView } from '../views/progress.js'
import { statusView } from '../views/status.js'

function nextStep(end: RunEnd, slot: string): string {
  if (end === 'stopped') return `Stopped. \`${commandLine('resume', slot)}\` lifts the STOP; then run it again.`
  if (end === 'closed') return `Next: \`${commandLine('review')}\` shows each change, and asks what to do with it.`
  return `Any workers are still running. \`${commandLine('run', slot)}\` goes on; \`${commandLine('stop', slot, '--kill')}\` ends them.`
}

/** A brief for later is judged only when it is due, and by then its writer may be asleep. */
async function warnAhead(ports: Ports, ref: ShiftRef): Promise<void> {
  const now = ports.clock.now()
  const mind = ports.mind(ref.mind, ref.config)
  const { brief } = await readBrief(mind, ref.brief, now)
  if (!brief || Date.parse(brief.dispatched) <= now) return
  const errors = (await checkBrief(ports, ref, now)).errors.map(({ message }) => message)
  const config = await mind.config().catch(() => undefined)
  const missing = config && (await refuseMissingProgram(ports, config, brief))
  for (const message of missing ? [...errors, missing.reason] : errors)
    ports.warn(`Unless this is mended before it is due, ${ref.slot} will be refused: ${message}`)
}

export const handler: Handler = async (call) =>
  runToEnd(await call.ports(), await shiftRef(call, call.args[0], 'start'))

/** Drives a shift in this terminal, and says how it ended. */
export async function runToEnd(ports: Ports, ref: ShiftRef): Promise<Reply> {
  const before = await (await findContext(ports, ref))?.journal.state()
  if (before?.closed) ports.warn(closedAlready(ref.slot))
  if (!before && !(await ports.home.stopFile(ref.slot))) await warnAhead(ports, ref)
  const view = progressView(before?.head.seq ?? 0)
  const stayAwake = wakefulness(ports.warn)
  stayAwake(true)
  const { end, last } = await run(ports, ref, { signal: interruption(), onProgress: view.onProgress }).finally(() => {
    view.end()
    stayAwake(false)
  })
  if (end === 'refused') throw new Failure(last.refusal?.code ?? 'refused', `${ref.slot} is refused: ${last.reason}`)
  const context = await findContext(ports, ref)
  const queued = context ? await warnOfQueued(context) : []
  const shift = await context?.journal.state()
  const next = printable(nextStep(end, ref.slot))
  if (!shift) {
    const unopened = statusOf(shiftProjection.initial())
    return { json: { ...unopened, slot: ref.slot, state: end === 'stopped' ? end : 'open' }, text: next }
  }
  const { commitFailure, committed } = shift
  const mind = commitFailure ? `The Mind was not written: ${commitFailure.reason}` : committed?.advice
  if (mind) ports.warn(mind)
  const status = statusOf(shift)
  const hasFailed = queued.length > 0 || (commitFailure && end === 'closed')
  return { json: status, text: `${statusView(status)}\n\n${next}`, exitCode: hasFailed ? 1 : 0 }
}
