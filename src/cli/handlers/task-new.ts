import { join, relative } from 'node:path'
import { createFile } from '../../adapters/scaffold.js'
import { warnOfDuplicates } from '../../commands/recall/duplicates.js'
import type { Config } from '../../documents/config.js'
import { itemsOf } from '../../documents/markdown.js'
import { alternatives } from '../../documents/spelling.js'
import { taskTemplate } from '../../documents/templates/task.js'
import { type Tier, tierSchema, witnessCommandOf } from '../../events/task.js'
import { Failure } from '../../failure.js'
import { oneLine, printable, shellWord, slugOf } from '../../projections/text.js'
import type { Handler } from '../command.js'
import { mindToWriteIn } from '../find/mind.js'
import { choiceOption, textOption } from '../options.js'

export const handler: Handler = async (call) => {
  const title = oneLine(call.args.join(' '))
  if (title === '') throw new Failure('usage', 'A task needs a title: shiftledger task new "Fix the parser".')
  const tier = choiceOption(call, 'consequence', tierSchema.options) ?? 'judge'
  const [type, witness] = [textOption(call, 'type'), textOption(call, 'witness')]
  const mind = await mindToWriteIn(call)
  const config = await mind.config()
  const repos = reposOf(textOption(call, 'repo'), config)
  const shelf = await mind.shelf(config)
  const id = freeId(
    nameFor(title),
    [...shelf.tasks, ...shelf.unreadable].map((task) => task.id),
    shelf.active,
    shelf.complete,
  )
  const path = join('draft', type === undefined ? '' : nameFor(type), `${id}.md`)
  const file = join(mind.root, path)
  if (!(await createFile(file, taskTemplate({ title, type, repos, witness, tier })))) {
    throw new Failure('exists', `${path} exists already. Choose another title.`)
  }
  const duplicates = await warnOfDuplicates(await call.world(), mind, { title, text: '', path })
  const lines = [
    `Wrote ${relative(process.cwd(), file)}. Write its prompt there.`,
    ...(repos.length === 0 ? ['It names no repo, so its worker gets an empty folder. Set Repos to change that.'] : []),
    ...witnessAdvice(witness, tier),
    `Next: shiftledger brief new --task ${shellWord(id)}`,
  ]
  return { json: { ok: true, id, path, file, duplicates }, text: printable(lines.join('\n')) }
}

const nameFor = (text: string): string => slugOf(text.normalize('NFKC'), 'task')

function reposOf(written: string | undefined, config: Config): string[] {
  if (written !== undefined) return itemsOf(written)
  const names = config.repos.map((repo) => repo.name)
  if (names.length <= 1) return names
  throw new Failure('usage', `This Mind has several repos. Choose with --repo: ${alternatives([...names, 'none'])}.`)
}

/** A finished task's id is not free: a new task under it would count as done. */
function freeId(slug: string, ...used: Iterable<string>[]): string {
  const taken = new Set(used.flatMap((ids) => [...ids]))
  let id = slug
  for (let turn = 2; taken.has(id); turn++) id = `${slug}_${turn}`
  return id
}

function witnessAdvice(witness: string | undefined, tier: Tier): string[] {
  if (witness === undefined) return tier === 'judge' ? [] : [`With no witness it counts as judge, not ${tier}.`]
  if (witnessCommandOf({ witness: oneLine(witness) }) !== undefined) return []
  return ['An agent will check its witness. To run it as a command, put it in backticks.']
}
