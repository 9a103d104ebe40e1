import type { Handler } from '../../cli/command.js'
import { requirePerson } from '../../cli/dialogue.js'
import { warn } from '../../cli/output.js'
import { interruption, termination } from '../../cli/signals.js'
import { paint } from '../../cli/views/layout.js'
import { accountView } from '../../cli/views/session.js'
import { limits } from '../../limits.js'
import { oneLine, printable } from '../../text/printable.js'
import { shortTime } from '../../text/wording.js'
import { runByHand } from '../commands/by-hand.js'
import { killable, killRun } from '../commands/kill.js'
import { listAutomations, showAutomation } from '../commands/list.js'
import { runFolder, runOf, showRun } from '../commands/runs.js'
import { superviseNext } from '../commands/supervise.js'
import { shortRun } from '../projections/output.js'
import type { Run } from '../projections/state.js'
import { subjectOf, timerAdvice } from './find.js'
import { listView, runLine, showView } from './views.js'

export const list: Handler = async (call) => {
  const { ports, mind } = await subjectOf(call)
  const automations = await listAutomations(ports, mind)
  const json = { automations }
  if (automations.length === 0)
    return { json, text: 'This Mind has no automations. `shiftledger automation new` writes one.' }
  const advice = automations.some(({ next }) => next) ? await timerAdvice(ports, mind) : []
  return { json, text: [...listView(automations), ...advice.flatMap((line) => ['', line])].join('\n') }
}

export const show: Handler = async (call) => {
  const { ports, mind, slug } = await subjectOf(call)
  const automation = await showAutomation(ports, mind, slug)
  return { json: automation, text: showView(automation) }
}

export const session: Handler = async (call) => {
  const { ports, mind, slug } = await subjectOf(call)
  const run = await showRun(ports, mind, slug, call.args[1])
  const account = accountView(run.transcript, run.endedAt ? run.usage : undefined)
  const places = [run.document ?? [], run.transcript ? run.folder : []].flat()
  return {
    json: run,
    text: [runLine(run), ...account, ...places.map((it) => paint.dim(`  ${oneLine(it)}`))].join('\n'),
  }
}

export const logs: Handler = async (call) => {
  const { ports, mind, slug } = await subjectOf(call)
  const run = await runOf(ports, mind, slug, call.args[1])
  const folder = runFolder(ports, run.run)
  const output = ports.mask((await folder.tail(4 * limits.outputChars)) ?? '')
  const { stdout, stderr } = folder.files
  const body =
    output === '' ? ['It printed nothing.'] : [printable(output), paint.dim(oneLine(`All of it is in ${folder.path}`))]
  return {
    json: { run: run.run, status: run.status, output, stdout, stderr },
    text: [runLine(run), ...body].join('\n'),
  }
}

export const run: Handler = async (call) => {
  requirePerson('start an automation')
  const { ports, mind, slug } = await subjectOf(call)
  const onProgress = (live: Run): void => {
    const isOwn = live.supervisor?.pid === process.pid
    warn(isOwn ? `Running ${slug}. Ctrl-C ends it.` : `Waiting for ${live.slug}, since one automation runs at a time.`)
  }
  const ended = await runByHand(ports, mind, slug, { signal: interruption(), onProgress })
  const ok = ended.status === 'ok'
  const text =
    ended.output === null
      ? runLine(ended)
      : `${printable(ended.output)}\n${paint.dim(oneLine(`Saved as ${ended.document}`))}`
  return { json: { ok, ...ended }, text, exitCode: ok ? 0 : 1 }
}

export const kill: Handler = async (call) => {
  requirePerson('kill or clear a run')
  const { ports, mind, slug } = await subjectOf(call)
  const target = await killable(ports, mind, slug)
  const { process: leader, status, startedAt } = target
  const group = leader ? `process group ${leader.pid} on ${leader.host}` : 'no process group yet'
  warn(`Run ${shortRun(target.run)} of ${slug}, started ${shortTime(startedAt)}, has ${group}.`)
  const ended = await killRun(ports, mind, target)
  const done = status === 'orphaned' ? `Cleared the orphaned run, so ${slug} may run again.` : 'Ended it.'
  return { json: { ok: true, group: leader?.pid ?? null, ...ended }, text: `${done}\n${runLine(ended)}` }
}

export const supervise: Handler = async (call) => {
  await superviseNext(await call.ports(), termination())
  return { json: { ok: true }, text: '' }
}
