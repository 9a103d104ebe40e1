import { idsIn } from '../../commands/plan/new-task.js'
import { alternatives, quoted } from '../../documents/spelling.js'
import { Failure } from '../../failure.js'
import type { CommandSpec, Handler } from '../command.js'
import { completionScripts, completionsOf } from '../completion.js'
import { mindFor } from '../find/mind.js'
import { print, printed } from '../output.js'

export const handler: Handler = async ({ args: [shell = ''] }) => {
  const script = new Map(Object.entries(completionScripts)).get(shell)
  if (script) return { json: { ok: true, shell, script }, text: script }
  throw new Failure('usage', `The shell must be ${alternatives(Object.keys(completionScripts))}, not ${quoted(shell)}.`)
}

export const completeHandler =
  (catalog: CommandSpec[]): Handler =>
  async (call) => {
    const words = call.args.slice(1)
    const typed = (flag: string) => words.find((_word, index) => words[index - 1] === flag)
    const mind = () => mindFor({ ...call, options: { mind: typed('--mind'), config: typed('--config') } })
    const found = await completionsOf(catalog, words, {
      tasks: () => mind().then(async (it) => [...idsIn(await it.catalog(await it.config()))]),
      shifts: () => mind().then((it) => it.slots()),
    })
    // A `--json` among the words is not this command's.
    print(found.join('\n'))
    return printed
  }
