import type { Task } from '../../events/task.js'
import { limits } from '../../limits.js'
import { clip, oneLine, printable } from '../../text/printable.js'

/** The subject of a commit or a pull request, and what follows it in a commit. */
export interface Message {
  title: string
  body: string
}

interface Work {
  document: Pick<Task, 'id' | 'title' | 'type'>
  summary: string | null
}

const conventionalTypes = new Map([
  ['bug', 'fix'],
  ['feature', 'feat'],
  ...'fix feat build ci docs perf refactor style test'.split(' ').map((type) => [type, type] as const),
])

/** Breaks lines at 72 columns, between words. */
const wrap = (text: string): string => text.replace(/(?=.{73})(.{0,71}\S|\S+) +/g, '$1\n')

/** A commit message has no way to quote, so whatever git or a forge would act on is reworded. */
function reworded(text: string): string {
  return printable(text)
    .replace(/[\u2028\u2029]/g, '\n')
    .replace(/(#|GH-|\/(?:issues|pull|merge_requests)\/)(?=\d)|(?<![a-z\d])@(?=\w)/gi, '$& ')
    .replace(/\b(reverts\s+)(commit)\b/gi, '$1the $2')
    .replace(/\[((?:skip|no)[ -](?:ci|actions)|(?:ci|actions)[ -]skip)\]/gi, '($1)')
}

function inert(text: string): string {
  return wrap(reworded(text)).replace(/^([ \t]*(?:[\w-]+|BREAKING CHANGE))[ \t]*:(?!\/\/) ?/gm, '$1 - ')
}

/**
 * A stranger's title, fit to be a subject. Gitea reads `!1` and `[WIP]`, Linear `fixes ENG-1`, git `fixup!`, and release
 * tools whatever stands before a colon.
 */
export function inertTitle(title: string): string {
  const line = reworded(oneLine(title.replace(/[\ufeff\u200b\u2060]/g, '')))
    .replace(/!(?=\d)/g, '! ')
    .replace(/\b((?:clos|fix|resolv|complet|implement)\w*\b.*)/i, (rest) => rest.replace(/(?<=\w)-(?=\d)/g, ' '))
    .replace(/(?<=\/issue\/)(?=\w)/gi, ' ')
    .replace(/^(?:[#\s]|(?:fixup|squash|amend)!)+/i, '')
    .replace(/^\[(wip|draft)\]/i, '($1)')
    .replace(/^([^:]*?)!? ?:(?![:/]) ?/, '$1 - ')
  return clip(oneLine(line), 120) || 'An issue with no title'
}

const titleOf = ({ document }: Work): string => clip(oneLine(document.title), 120)

const placeholders: Record<string, (work: Work) => string> = {
  title: titleOf,
  lower_title: (work) => titleOf(work).replace(/^\p{Lu}(?!\p{Lu})/u, (letter) => letter.toLowerCase()),
  summary: ({ summary }) => inert(clip(summary?.trim() ?? '', limits.outputChars)),
  task: ({ document }) => oneLine(document.id),
  type: ({ document }) => oneLine(document.type ?? ''),
  conventional_type: ({ document }) => conventionalTypes.get(document.type ?? '') ?? 'chore',
}

export const messagePlaceholders = Object.keys(placeholders).map((name) => `{{${name}}}`)

const placeholder = /\{\{\s*(\w+)\s*\}\}/g

/** Why a repo's `message` cannot be used. */
export function templateProblem(template: string): string | undefined {
  const rest = template.replace(placeholder, (whole, name) => (Object.hasOwn(placeholders, name) ? '' : whole))
  const [unknown] = /\{+[^{}\n]*\}+|\{\{/.exec(rest) ?? []
  if (unknown) return `has ${unknown}, which is none of ${messagePlaceholders.join(', ')}`
  const [subject = ''] = template.trim().split('\n')
  if (/\{\{\s*(title|lower_title|task)\s*\}\}/.test(subject) && !/\{\{\s*summary/.test(subject)) return undefined
  return 'needs a first line with {{title}}, {{lower_title}} or {{task}}, and without {{summary}}'
}

/** What a commit of a task's work says: by default its title, then its worker's summary. */
export function commitMessageOf(work: Work, template = '{{title}}\n\n{{summary}}'): Message {
  const filled = template.trim().replace(placeholder, (whole, name: string) => placeholders[name]?.(work) ?? whole)
  const [title = '', ...lines] = filled.split('\n')
  const body = lines.join('\n').replace(/\n{3,}/g, '\n\n')
  return { title: title.trim(), body: body.trim() }
}

export function textOf({ title, body }: { title: string; body?: string }): string {
  return [oneLine(title), body].filter(Boolean).join('\n\n')
}
