import { oneLine } from '../../text/printable.js'
import { fieldOf, type Line, linesOf, withoutComment, withoutRemark } from '../markdown.js'
import { folded, nearest } from '../spelling.js'
import { type Entry, frontMatterOf } from './front-matter.js'

/** Keys that hold a task back. They count wherever they stand above the first section, however often. */
const restraints = ['blockedby', 'autonomy', 'unattended', 'consequence', 'lane', 'importedfrom'] as const
const descriptions = [
  'type',
  'target',
  'repos',
  'themes',
  'epic',
  'phase',
  'priority',
  'status',
  'witness',
  'reviewminutes',
  'agent',
] as const
export type HeaderKey = (typeof restraints)[number] | (typeof descriptions)[number]

const known = new Set<string>([...restraints, ...descriptions])
const lists = new Set(['repos', 'themes', 'blockedby'])
const singulars = new Map([
  ['repo', 'repos'],
  ['theme', 'themes'],
])

/** What Backlog.md calls them. */
const frontMatterNames = new Map([
  ['dependencies', 'blockedby'],
  ['labels', 'themes'],
  ['milestone', 'epic'],
])

export interface Field {
  /** Folded: `blockedby`. */
  key: string
  /** The inline value, then each bullet: each as the lines it wraps over, less their comments. */
  values: string[][]
  firstLine: number
  lastLine: number
}

/** Fields on consecutive lines. */
interface Run {
  fields: Field[]
  afterProse: boolean
  inSection: boolean
}

interface Header {
  title: Line | undefined
  fields: Field[]
  /** The line that closes the YAML front matter; 0 when there is none. */
  frontMatterEnd: number
}

function fieldFrom({ key, values, firstLine, lastLine }: Entry): Field {
  const named = frontMatterNames.get(folded(key)) ?? keyFor(folded(key))
  return { key: named, values: values.map((value) => [oneLine(value)]), firstLine, lastLine }
}

export function headerOf(text: string): Header {
  const { entries, end } = frontMatterOf(text) ?? { entries: [], end: 0 }
  const lines = linesOf(text).filter((line) => line.text !== '' && line.number > end)
  const isTitle = (line: Line, index: number) => headingLevel(line) === 1 || (index === 0 && headingLevel(line) > 1)
  const title = entries.some(({ key }) => folded(key) === 'title') ? undefined : lines.find(isTitle)
  const fields = entries.map(fieldFrom)
  const seen = new Set(fields.map(({ key }) => key).filter((key) => known.has(key)))
  for (const run of runsOf(lines, title)) {
    if (run.inSection && seen.size > 0) break
    if (!isHeader(run)) continue
    // A later paragraph that opens with `Status:` is about something else.
    for (const field of run.fields) if (isRestraint(field) || !seen.has(field.key)) fields.push(field)
    for (const field of run.fields) seen.add(field.key)
  }
  return { title, fields, frontMatterEnd: end }
}

function headingLevel(line: Line): number {
  return line.bullet || line.indent >= 4 ? 0 : (line.text.match(/^#{1,6}(?=\s)/)?.[0].length ?? 0)
}

function isRestraint(field: Field): boolean {
  return restraints.some((key) => key === field.key)
}

/** After prose, one `Status:` is a sentence. Two keys together are a header that starts late. */
function isHeader({ fields, afterProse, inSection }: Run): boolean {
  const keys = fields.filter(({ key }) => known.has(key)).length
  if (keys >= 2) return true
  return !inSection && (afterProse ? fields.some(isRestraint) : keys === 1)
}

function runsOf(lines: Line[], title: Line | undefined): Run[] {
  const runs: Run[] = []
  const place = { afterProse: false, inSection: false }
  let last: Field | undefined
  /** The run that this paragraph holds already. A value wrapped without an indent does not end a header. */
  let interrupted: Run | undefined
  lines.forEach((line, index) => {
    const field = fieldAt(line)
    const sameParagraph = lines[index - 1]?.number === line.number - 1
    const adjoins = sameParagraph && last !== undefined
    if (!sameParagraph || headingLevel(line) > 1) interrupted = undefined
    if (adjoins && line !== title && withoutComment(line.text) === '') return
    if (last && extend(last, line, field, adjoins)) return
    if (field && (adjoins || line.indent < 4)) {
      if (!adjoins) runs.push({ ...(interrupted ?? place), fields: [] })
      interrupted = runs.at(-1)
      interrupted?.fields.push(field)
      last = field
    } else {
      last = undefined
      place.afterProse = line !== title
      place.inSection = line !== title && (place.inSection || headingLevel(line) > 1)
    }
  })
  return runs
}

function fieldAt(line: Line): Field | undefined {
  const field = fieldOf(line.text)
  if (!field) return undefined
  const key = keyFor(folded(field.key))
  if (!known.has(key) && /\s/.test(field.key)) return undefined
  return { key, values: [[withoutComment(field.value)]], firstLine: line.number, lastLine: line.number }
}

/** A task has no warnings, so a slip in `Autonomy` or `Blocked-by` must not set it free. */
function keyFor(written: string): string {
  if (known.has(written)) return written
  const alike = restraints.filter((key) => key.length > 4 && key[0] === written[0])
  return singulars.get(written) ?? nearest(written, alike) ?? written
}

/** Adds a bullet or a wrapped line to the field above it, if it is one. */
function extend(field: Field, line: Line, asField: Field | undefined, adjoins: boolean): boolean {
  if ((asField && known.has(asField.key)) || headingLevel(line) > 0) return false
  const value = field.values.at(-1) ?? []
  const awaitsList = field.values.length === 1 && value.at(-1) === ''
  const isSpacedOut = lists.has(field.key) && field.values.length > 1 && !/\s/.test(withoutRemark(line.text))
  const isItem = line.bullet && (awaitsList || isSpacedOut || (adjoins && (!asField || line.indent > 0)))
  const isWrapped = !line.bullet && adjoins && (line.indent > 0 || (!asField && runsOn(field.key, value, line)))
  if (!isItem && !isWrapped) return false
  if (isItem || lists.has(field.key)) field.values.push([withoutComment(line.text)])
  else value.push(withoutComment(line.text))
  field.lastLine = line.number
  return true
}

/** Without an indent, only a list after its comma, or a witness whose sentence has not ended, runs on. */
function runsOn(key: string, value: string[], next: Line): boolean {
  const before = value.at(-1) ?? ''
  if (lists.has(key)) return before.endsWith(',')
  return key === 'witness' && (/^[\p{Ll}\d(]/u.test(next.text) || !/[`.]$/.test(before))
}
