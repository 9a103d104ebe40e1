import { postDigest } from '../../commands/digest/post.js'
import { propagate } from '../../commands/merge/refresh.js'
import { warnOfQueued } from '../../commands/merge/withdraw.js'
import { close } from '../../commands/shift/close.js'
import { resume, resumeAll } from '../../commands/shift/resume.js'
import { describeKill, stop, stopAll } from '../../commands/shift/stop.js'
import { Failure } from '../../failure.js'
import { statusOf } from '../../projections/shift/status.js'
import { printable } from '../../text/printable.js'
import { commandLine } from '../../text/shell.js'
import { shortCommit } from '../../text/wording.js'
import type { Handler } from '../command.js'
import { requirePerson } from '../dialogue.js'
import { existingShiftRef, isForAll, shiftContext, shiftRef } from '../find/shift.js'
import { statusView } from '../views/status.js'

export const stopHandler: Handler = async (call) => {
  const ports = await call.ports()
  const kill = call.options.kill === true
  const ref = isForAll(call) ? undefined : await existingShiftRef(call, call.args[0])
  const stopped = await (ref ? stop(ports, ref, kill) : stopAll(ports, kill))
  const lines = [
    `Stopped ${ref?.slot ?? 'everything'}: nothing more starts or merges until \`${commandLine('resume', ref?.slot ?? '--all')}\`.`,
    kill ? describeKill(stopped) : 'Workers that are running go on; `--kill` ends them.',
  ]
  return {
    json: { ok: stopped.queued.length === 0, slot: ref?.slot ?? null, state: 'stopped', ...stopped },
    text: printable(lines.join('\n')),
    exitCode: stopped.queued.length === 0 ? 0 : 1,
  }
}

export const resumeHandler: Handler = async (call) => {
  requirePerson('resume')
  const ports = await call.ports()
  const ref = isForAll(call) ? undefined : await shiftRef(call, call.args[0], 'start')
  const resumed = await (ref ? resume(ports, ref) : resumeAll(ports))
  const name = ref?.slot ?? 'the home'
  const text = resumed
    ? `Resumed ${name}. The next \`run\` or tick goes on with it.`
    : `Nothing to lift: ${name} is not stopped.`
  return { json: { ok: true, slot: ref?.slot ?? null, resumed }, text: printable(text) }
}

export const closeHandler: Handler = async (call) => {
  requirePerson('close a shift')
  const context = await shiftContext(call, call.args[0])
  await close(context, 'a person closed it')
  const queued = await warnOfQueued(context)
  const shift = await context.journal.state()
  if (shift.commitFailure) context.ports.warn(`The Mind was not written: ${shift.commitFailure.reason}`)
  const status = statusOf(shift)
  return { json: status, text: statusView(status), exitCode: shift.commitFailure || queued.length > 0 ? 1 : 0 }
}

export const commitHandler: Handler = async (call) => {
  const context = await shiftContext(call, call.args[0])
  const result = await propagate(context)
  await postDigest(context)
  const { post, committed } = await context.journal.state()
  if (post.failure) context.ports.warn(`The digest was not posted: ${post.failure}`)
  if (result.outcome === 'failed')
    throw new Failure('mind-failed', `The Mind was not written: ${result.reason}`, { ...result })
  const lines = [
    result.outcome === 'committed'
      ? `Committed ${shortCommit(result.commit ?? '')} on ${result.branch}.`
      : 'The Mind is up to date.',
    ...(committed?.problems ?? []).map(({ task, reason }) => `${task}: ${reason}`),
    result.advice ?? '',
  ]
  return { json: { ok: true, ...result }, text: printable(lines.join('\n').trim()) }
}
