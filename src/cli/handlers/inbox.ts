import { acceptItem, draftOf } from '../../commands/attention/accept.js'
import { candidateFile, deskNow } from '../../commands/attention/desk.js'
import { addItem, itemOn, moveItems, pruneItems } from '../../commands/attention/inbox.js'
import { privateOutputsBehind } from '../../commands/attention/privacy.js'
import { durationOf } from '../../documents/duration.js'
import { quoted } from '../../documents/spelling.js'
import { taskIdOf } from '../../events/task.js'
import { Failure } from '../../failure.js'
import { type Item, voicesOf } from '../../projections/attention/state.js'
import { commandLine } from '../../projections/command-line.js'
import { clip, oneLine, plural, printable } from '../../projections/text.js'
import type { Call, Handler } from '../command.js'
import { mindFor, sceneFor } from '../find/mind.js'
import { choiceOption, readOption } from '../options.js'
import { requirePerson } from '../person.js'
import { columns, paint } from '../views/layout.js'

const stages = ['staged', 'watchlist', 'incubating', 'inbox', 'accepted'] as const

function idsOf({ args }: Call): number[] {
  const wrong = args.find((arg) => !/^#?\d{1,9}$/.test(arg))
  if (wrong === undefined) return [...new Set(args.map((arg) => Number(arg.replace('#', ''))))]
  throw new Failure('usage', `An item goes by its number, not ${quoted(wrong)}. \`shiftledger inbox\` lists them.`)
}

function lineOf({ text, draft, evidence, path }: Item): string {
  const origin =
    evidence.length === 1
      ? evidence[0]?.origin
      : `${plural(evidence.length, 'item')} from ${plural(voicesOf(evidence), 'source')}`
  const isPrivate = evidence.some(({ outputs }) => outputs.some((output) => output.private))
  return oneLine(`${clip(draft?.title ?? text, 160)} (${path ?? origin}${isPrivate ? '; private' : ''})`)
}

export const list: Handler = async (call) => {
  const only = choiceOption(call, 'stage', stages)
  const desk = await deskNow(await call.world(), await mindFor(call))
  const items = [...desk.items.values()].filter(({ stage, path }) => (only ? stage === only : path === null))
  const lines = stages.flatMap((stage) => {
    const rows = items.filter((item) => item.stage === stage).map((item) => [`${item.id}`, lineOf(item)])
    return rows.length > 0 ? [paint.bold(stage), ...columns(rows)] : []
  })
  const next = '`shiftledger inbox show ID` has the evidence; then `inbox accept`, `dismiss` or `research` it.'
  return { json: { items }, text: lines.length > 0 ? [...lines, next].join('\n') : 'Nothing is here.' }
}

export const show: Handler = async (call) => {
  const [[id = 0], scene] = [idsOf(call), await sceneFor(call)]
  const item = itemOn(await deskNow(scene.world, scene.mind), id)
  const draft = await draftOf(scene, item)
  const outputs = await privateOutputsBehind(scene.world, scene.mind, item.evidence)
  const file = item.stage === 'staged' ? candidateFile(scene.world, id) : null
  const lines = [
    `Item ${id}, ${item.stage}: ${item.text}`,
    ...outputs.map(({ automation, file }) => `It derives from ${file}, private to the automation ${automation}.`),
    item.path ? `It was filed as ${item.path}.` : `\`shiftledger inbox accept ${id}\` would propose this draft.`,
    ...(file ? [`To change it first, edit ${file}.`] : []),
    '',
    draft.text,
  ]
  return { json: { ...item, draft, file, privateOutputs: outputs }, text: printable(lines.join('\n')) }
}

export const add: Handler = async (call) => {
  requirePerson('add to the inbox')
  const [id] = await addItem(await call.world(), await mindFor(call), call.args.join(' '))
  return { json: { ok: true, id }, text: `Added item ${id}.` }
}

export const accept: Handler = async (call) => {
  requirePerson('accept a candidate')
  const [id = 0] = idsOf(call)
  const accepted = await acceptItem(await sceneFor(call), id, call.options.ackPrivateDerivation === true)
  const { changed, path, advice } = accepted
  const lines = [
    `Item ${id} ${changed ? 'is' : 'was already'} proposed as ${path}.`,
    advice,
    changed && `It runs only after \`${commandLine('drafts', 'approve', taskIdOf(path))}\`.`,
  ]
  return { json: { ok: true, ...accepted }, text: printable(lines.filter(Boolean).join('\n')) }
}

function moving(type: 'item.dismissed' | 'item.incubated', done: string): Handler {
  return async (call) => {
    requirePerson('judge an item')
    const ids = await moveItems(await call.world(), await mindFor(call), type, idsOf(call))
    return { json: { ok: true, ids }, text: `${done}: ${ids.join(', ')}.` }
  }
}

export const dismiss = moving('item.dismissed', 'Dismissed for good')
export const research = moving('item.incubated', 'Set aside for research')

export const prune: Handler = async (call) => {
  requirePerson('prune the inbox')
  const { world, mind, settings } = await sceneFor(call)
  const olderThan = readOption(call, 'olderThan', 'a duration such as 30d', durationOf) ?? settings.stale_after
  const before = (await deskNow(world, mind)).items
  const ids = await pruneItems(world, mind, olderThan)
  const rows = [...before.values()].filter(({ id }) => ids.includes(id)).map((item) => [`${item.id}`, lineOf(item)])
  const text =
    ids.length > 0 ? [`Pruned ${plural(ids.length, 'item')}:`, ...columns(rows)].join('\n') : 'Nothing is stale.'
  return { json: { ok: true, ids }, text }
}
