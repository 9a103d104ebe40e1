import { isIssueAddress, type Task, type Tier, taskIdOf, tierSchema } from '../events/task.js'
import { Failure } from '../failure.js'
import { limits } from '../limits.js'
import { oneLine } from '../text/printable.js'
import { bare, itemsOf, saysNone, withoutRemark } from './markdown.js'
import { minutesOf } from './numbers.js'
import { conflictIn, refuseText } from './problem.js'
import { folded, spelled } from './spelling.js'
import { type Field, type HeaderKey, headerOf } from './task/header.js'

/** A file of the Mind as a task that can run. Throws a Failure that says why it is none. */
export function parseTaskFile(path: string, text: string | undefined): Task {
  if (text === undefined) throw new Failure('bad-task', 'the file is gone, or is a link to nothing')
  if (text.trim() === '') throw new Failure('bad-task', 'the file is empty')
  const task = parseTask(path, text)
  const conflict = conflictIn(text)
  if (conflict) throw new Failure('bad-task', `line ${conflict.line}: ${conflict.message}`)
  return task
}

/** Any text is a task. Where its header is unclear or contradicts itself, the more cautious reading wins. */
export function parseTask(path: string, text: string): Task {
  const refusal = refuseText(text, limits.taskBytes, 'Move logs and data to a file that the task names.')
  if (refusal !== undefined) throw new Failure('bad-task', `${path}:1: ${refusal}`)
  const { title, fields, frontMatterEnd } = headerOf(text)
  const stated = fields.find(({ key, firstLine }) => key === 'title' && firstLine < frontMatterEnd)
  const written = (key: HeaderKey) => fields.filter((field) => field.key === key)
  const values = (key: HeaderKey) => [...new Set(written(key).map(valueIn))].filter((value) => value !== '')
  const keywords = (key: HeaderKey) => [...new Set(values(key).map((value) => bare(value).toLowerCase()))]
  const name = (key: HeaderKey) =>
    written(key)
      .map(firstLineOf)
      .find((value) => !saysNone(value))
  const witnesses = values('witness').filter((value) => !saysNone(value) && !/^(?:tbd|todo|\?+)$/i.test(value))
  const [target, epic, [type]] = [name('target'), name('epic'), keywords('type')]
  const origins = values('importedfrom')
  const importedFrom = origins.find(isIssueAddress)
  const agent = bare(withoutRemark(name('agent') ?? ''))
  const phase = name('phase')?.match(/^(?:phase )?(\d{1,9}(?:\.\d{1,9})?)/i)?.[1]
  return {
    id: taskIdOf(path),
    path,
    title: (stated && valueIn(stated)) || oneLine(title?.text.replace(/^#+/, '') ?? '') || taskIdOf(path),
    type: type === undefined ? null : withoutRemark(type),
    target: target === undefined ? null : bare(target),
    repos: reposOf(written('repos')),
    themes: listOf(written('themes')),
    epic: epic === undefined ? null : bare(withoutRemark(epic)),
    phase: phase === undefined ? null : Number(phase),
    priority: priorityOf(keywords('priority')[0] ?? ''),
    status: statusOf(keywords('status')),
    autonomy: autonomyOf(keywords('autonomy')),
    unattended: keywords('unattended').find((value) => value !== 'ready') ?? keywords('unattended')[0] ?? null,
    blockedBy: listOf(written('blockedby')).flatMap(blockersIn),
    tier: witnesses.length === 1 && origins.length === 0 ? tierOf(keywords('consequence')) : 'judge',
    witness: witnesses[0] ?? null,
    reviewMinutes: minutesOf(withoutRemark(keywords('reviewminutes')[0] ?? '')) ?? null,
    lane: [...new Set(keywords('lane').map(laneOf))].join(' and ') || 'any',
    ...(importedFrom && { importedFrom }),
    ...(agent && { agent }),
    text,
  }
}

function valueIn(field: Field): string {
  return field.values.flat().join(' ').trim()
}

/** A name never wraps, so an indented line below it is a stray. */
function firstLineOf(field: Field): string {
  return field.values.flat().find((line) => line !== '') ?? ''
}

function listOf(fields: Field[]): string[] {
  const items = fields.flatMap((field) => field.values.flat()).flatMap(itemsOf)
  return [...new Set(items)].filter((item) => !saysNone(item))
}

function reposOf(fields: Field[]): string[] | null {
  if (fields.every((field) => valueIn(field) === '')) return null
  const names = listOf(fields).flatMap((item) => item.split(/\s(?=@)/))
  return [...new Set(names.map((name) => bare(name.trim().replace(/^@/, ''))))]
}

function blockersIn(item: string): string[] {
  const words = item.split(/\s+/).filter((word) => word !== 'and')
  return words.every((word) => /#\d+$|\.md$/.test(word)) ? words : [item]
}

function priorityOf(written: string): Task['priority'] {
  if (/^(?:high|urgent|critical)/.test(written)) return 'high'
  return written.startsWith('low') ? 'low' : 'normal'
}

function statusOf(written: string[]): string | null {
  const statuses = written.map((status) =>
    status.replace(/^[^\p{L}\p{N}]+/u, '').replace(/^in[-_]progress/, 'in progress'),
  )
  return statuses.find((status) => !/^(?:draft|ready|open|formali[sz]ed|planned)/.test(status)) ?? statuses[0] ?? null
}

function autonomyOf(written: string[]): string | null {
  return written.some((value) => folded(value).includes('humanrequired')) ? 'human-required' : (written[0] ?? null)
}

function laneOf(written: string): string {
  return withoutRemark(written).replace(/^(local|wsl)[ _]/, '$1-')
}

function tierOf([written = '', ...others]: string[]): Tier {
  const mentioned = tierSchema.options.filter((tier) => written.includes(tier))
  if (others.length > 0 || mentioned.length > 1 || written.includes('?')) return 'judge'
  return spelled(withoutRemark(written), tierSchema.options) ?? 'judge'
}
