import { relative } from 'node:path'
import { editFile } from '../../adapters/editor.js'
import { warnOfDuplicates } from '../../attention/commands/duplicates.js'
import { newTask } from '../../commands/plan/new-task.js'
import { parseTaskFile } from '../../documents/task.js'
import { type Tier, tierSchema, witnessCommandOf } from '../../events/task.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { refusePlaceholder } from '../../rules/plan/eligibility.js'
import { oneLine, printable } from '../../text/printable.js'
import { commandLine } from '../../text/shell.js'
import type { Handler } from '../command.js'
import { mindToWriteIn, writeInSync } from '../find/mind.js'
import { choiceOption, listOption, textOption } from '../options.js'

function witnessAdvice(witness: string | undefined, tier: Tier, type: string | undefined): string[] {
  if (witness === undefined) return tier === 'judge' ? [] : [`With no witness it counts as judge, not ${tier}.`]
  if (witnessCommandOf({ witness: oneLine(witness) }) === undefined)
    return ['An agent will check its witness. To run it as a command, put it in backticks.']
  return type === undefined
    ? ['Set its Type to bug or feature (--type), and its witness must fail on the old code too.']
    : []
}

/** It stops just past the limit, which the task's reader then names. */
async function readInput(): Promise<string> {
  let text = ''
  for await (const chunk of process.stdin.setEncoding('utf8')) {
    text += chunk
    if (text.length > limits.taskBytes) break
  }
  return text
}

export const handler: Handler = async (call) => {
  const title = oneLine(call.args.join(' '))
  if (title === '') throw new Failure('usage', 'A task needs a title: shiftledger task new "Fix the parser".')
  const tier = choiceOption(call, 'consequence', tierSchema.options) ?? 'judge'
  const [type, witness, repos] = [textOption(call, 'type'), textOption(call, 'witness'), listOption(call, 'repo')]
  const mind = await mindToWriteIn(call)
  const [given, isUnwritten] = [textOption(call, 'body'), call.options.edit === true]
  const body = given === '-' ? await readInput() : given
  const blockedBy = listOption(call, 'blockedBy')
  const task = await writeInSync(mind, async () => {
    const written = await newTask(mind, { title, tier, type, witness, repos, body, isUnwritten, blockedBy })
    if (isUnwritten) editFile(written.file)
    return written
  })
  const { id, path, file } = task
  const unready = refusePlaceholder(parseTaskFile(path, await mind.read(path)))
  const advice = body?.trim() || isUnwritten ? '' : ' Its title is its whole prompt: say more there, if you like.'
  const duplicates = await warnOfDuplicates(await call.ports(), mind, { title, text: body ?? '', path })
  const lines = [
    `Wrote ${relative(process.cwd(), file)}.${advice}`,
    ...(unready ? [`It will not run yet, as ${unready.reason}.`] : []),
    ...(task.repos.length === 0
      ? ['It names no repo, so its worker gets an empty folder. Set Repos to change that.']
      : []),
    ...witnessAdvice(witness, tier, type),
    `Next: ${commandLine('start', id, '--until', '7am')}`,
  ]
  return { json: { ok: true, id, path, file, duplicates }, text: printable(lines.join('\n')) }
}
