import type { Call, Handler } from '../../cli/command.js'
import { requirePerson } from '../../cli/dialogue.js'
import { mindContextFor, mindFor } from '../../cli/find/mind.js'
import { choiceOption, readOption } from '../../cli/options.js'
import { columns, paint } from '../../cli/views/layout.js'
import { quoted } from '../../documents/spelling.js'
import { durationOf } from '../../documents/time.js'
import { taskIdOf } from '../../events/task.js'
import { Failure } from '../../failure.js'
import { clip, oneLine, printable } from '../../text/printable.js'
import { commandLine } from '../../text/shell.js'
import { plural } from '../../text/wording.js'
import { acceptItem, draftOf } from '../commands/accept.js'
import { candidateFile, inboxNow, privateOutputsBehind } from '../commands/context.js'
import { addItem, itemOn, moveItems, pruneItems } from '../commands/inbox.js'
import { type Item, voicesOf } from '../projections/state.js'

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
  const inboxState = await inboxNow(await call.ports(), await mindFor(call))
  const items = [...inboxState.items.values()].filter(({ stage, path }) => (only ? stage === only : path === null))
  const lines = stages.flatMap((stage) => {
    const rows = items.filter((item) => item.stage === stage).map((item) => [`${item.id}`, lineOf(item)])
    return rows.length > 0 ? [paint.bold(stage), ...columns(rows)] : []
  })
  const next = '`shiftledger inbox show ID` has the evidence; then `inbox accept`, `dismiss` or `research` it.'
  return { json: { items }, text: lines.length > 0 ? [...lines, next].join('\n') : 'Nothing is here.' }
}

export const show: Handler = async (call) => {
  const [[id = 0], mindContext] = [idsOf(call), await mindContextFor(call)]
  const item = itemOn(await inboxNow(mindContext.ports, mindContext.mind), id)
  const draft = await draftOf(mindContext, item)
  const outputs = await privateOutputsBehind(mindContext.ports, mindContext.mind, item.evidence)
  const file = item.stage === 'staged' ? candidateFile(mindContext.ports, id) : null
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
  const [id] = await addItem(await call.ports(), await mindFor(call), call.args.join(' '))
  return { json: { ok: true, id }, text: `Added item ${id}.` }
}

export const accept: Handler = async (call) => {
  requirePerson('accept a candidate')
  const [id = 0] = idsOf(call)
  const accepted = await acceptItem(await mindContextFor(call), id, call.options.ackPrivateDerivation === true)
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
    const ids = await moveItems(await call.ports(), await mindFor(call), type, idsOf(call))
    return { json: { ok: true, ids }, text: `${done}: ${ids.join(', ')}.` }
  }
}

export const dismiss = moving('item.dismissed', 'Dismissed for good')
export const research = moving('item.incubated', 'Set aside for research')

export const prune: Handler = async (call) => {
  requirePerson('prune the inbox')
  const { ports, mind, settings } = await mindContextFor(call)
  const olderThan = readOption(call, 'olderThan', 'a duration such as 30d', durationOf) ?? settings.stale_after
  const before = (await inboxNow(ports, mind)).items
  const ids = await pruneItems(ports, mind, olderThan)
  const rows = [...before.values()].filter(({ id }) => ids.includes(id)).map((item) => [`${item.id}`, lineOf(item)])
  const text =
    ids.length > 0 ? [`Pruned ${plural(ids.length, 'item')}:`, ...columns(rows)].join('\n') : 'Nothing is stale.'
  return { json: { ok: true, ids }, text }
}
