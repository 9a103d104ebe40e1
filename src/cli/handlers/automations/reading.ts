import { listAutomations, showAutomation } from '../../../commands/automations/list.js'
import { runFolder, runOf, showRun } from '../../../commands/automations/runs.js'
import { limits } from '../../../limits.js'
import { oneLine, printable } from '../../../projections/text.js'
import type { Handler } from '../../command.js'
import { subjectOf, timerAdvice } from '../../find/automation.js'
import { listView, runLine, showView } from '../../views/automations.js'
import { paint } from '../../views/layout.js'
import { accountView } from '../../views/session.js'

export const list: Handler = async (call) => {
  const { world, mind } = await subjectOf(call)
  const automations = await listAutomations(world, mind)
  const json = { automations }
  if (automations.length === 0)
    return { json, text: 'This Mind has no automations. `shiftledger automation new` writes one.' }
  const advice = automations.some(({ next }) => next) ? await timerAdvice(world, mind) : []
  return { json, text: [...listView(automations), ...advice.flatMap((line) => ['', line])].join('\n') }
}

export const show: Handler = async (call) => {
  const { world, mind, slug } = await subjectOf(call)
  const automation = await showAutomation(world, mind, slug)
  return { json: automation, text: showView(automation) }
}

export const session: Handler = async (call) => {
  const { world, mind, slug } = await subjectOf(call)
  const run = await showRun(world, mind, slug, call.args[1])
  const account = accountView(run.transcript, run.endedAt ? run.usage : undefined)
  const places = [run.document ?? [], run.transcript ? run.folder : []].flat()
  return {
    json: run,
    text: [runLine(run), ...account, ...places.map((it) => paint.dim(`  ${oneLine(it)}`))].join('\n'),
  }
}

export const logs: Handler = async (call) => {
  const { world, mind, slug } = await subjectOf(call)
  const run = await runOf(world, mind, slug, call.args[1])
  const folder = runFolder(world, run.run)
  const output = world.mask((await folder.tail(4 * limits.outputChars)) ?? '')
  const { stdout, stderr } = folder.files
  const body =
    output === '' ? ['It printed nothing.'] : [printable(output), paint.dim(oneLine(`All of it is in ${folder.path}`))]
  return {
    json: { run: run.run, status: run.status, output, stdout, stderr },
    text: [runLine(run), ...body].join('\n'),
  }
}
