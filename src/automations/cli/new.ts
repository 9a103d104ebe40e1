import { resolve } from 'node:path'
import type { Mind } from '../../adapters/ports/mind.js'
import { warnOfDuplicates } from '../../attention/commands/duplicates.js'
import type { Call, Handler } from '../../cli/command.js'
import { requirePerson } from '../../cli/dialogue.js'
import { textOption } from '../../cli/options.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { automationCommand } from '../../text/shell.js'
import { shortTime } from '../../text/wording.js'
import { showAutomation } from '../commands/list.js'
import { createAutomation } from '../commands/manage.js'
import type { Draft } from '../documents/edit.js'
import { localZone } from '../documents/schedule.js'
import { approvalView } from './approve.js'
import { subjectOf, timerAdvice } from './find.js'
import { troublesOf } from './views.js'

/** It reads no further than it takes for the manifest to be refused as too large. */
async function pipedText(): Promise<string> {
  let text = ''
  for await (const chunk of process.stdin.setEncoding('utf8')) {
    text += chunk
    if (text.length > 2 * limits.manifestBytes) break
  }
  return text
}

async function promptOf(call: Call, mind: Mind): Promise<string> {
  const [given, file] = [textOption(call, 'prompt'), textOption(call, 'promptFile')]
  if (given !== undefined && file !== undefined) throw new Failure('usage', 'Give --prompt or --prompt-file, not both.')
  const isPiped = file === '-' || given === '-' || ((given ?? file) === undefined && !process.stdin.isTTY)
  const prompt = isPiped ? await pipedText() : file === undefined ? (given ?? '') : await mind.read(resolve(file))
  if (prompt === undefined) throw new Failure('usage', `--prompt-file names ${file}, which does not exist.`)
  if (prompt.trim() === '')
    throw new Failure('usage', 'Give the job with --prompt, with --prompt-file, or on standard input.')
  return prompt.replace(/\r\n?/g, '\n')
}

/** The manifest's parser judges them, so a flag and a line of the file cannot differ. */
function settingsOf(call: Call, slug: string): Draft['settings'] {
  const flag = (name: string): string | undefined => textOption(call, name)
  const number = (name: string, usual: number): number | string => Number(flag(name) ?? usual) || (flag(name) ?? '')
  const schedule = { days: flag('days'), at: flag('time'), cron: flag('cron'), timezone: flag('timezone') }
  const dir = flag('outputDir')
  return {
    title: flag('title') ?? slug,
    enabled: !call.options.disabled,
    schedule: Object.values(schedule).some((it) => it !== undefined)
      ? { ...schedule, timezone: schedule.timezone ?? localZone() }
      : undefined,
    agent: flag('agent') ?? 'worker',
    model: flag('model'),
    effort: flag('effort'),
    permissions: flag('permissions'),
    timeout_minutes: number('timeoutMinutes', 15),
    catchup_hours: number('catchupHours', 6),
    output: dir === undefined ? undefined : { dir },
    shared: call.options.shared === true,
    notify: call.options.notify !== false,
    learning: call.options.learning === true,
  }
}

export const handler: Handler = async (call) => {
  requirePerson('create an automation')
  const { ports, mind, slug } = await subjectOf(call)
  const proposal = await createAutomation(ports, mind, slug, {
    settings: settingsOf(call, slug),
    prompt: await promptOf(call, mind),
    outputInstructions: textOption(call, 'outputInstructions'),
    notification: textOption(call, 'notification'),
  })
  const automation = await showAutomation(ports, mind, slug)
  const { path, origin, next } = automation
  const text = automation.manifest?.prompt ?? ''
  const duplicates = await warnOfDuplicates(ports, mind, { title: automation.title, text, path })
  const lines = [
    approvalView(proposal),
    '',
    `Wrote ${path}, ${origin}, and approved it on this machine.`,
    ...troublesOf(automation),
    ...(next ? [`It is first due at ${shortTime(next)}.`, ...(await timerAdvice(ports, mind))] : []),
    `Try it now: ${automationCommand('run', slug)}`,
  ]
  return { json: { ok: true, ...automation, duplicates }, text: lines.join('\n') }
}
