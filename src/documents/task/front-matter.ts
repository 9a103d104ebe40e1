// YAML front matter, as Backlog.md writes it.
import { parseDocument, stringify } from 'yaml'
import { plainLinesOf } from '../line-ends.js'
import { withoutComment } from '../markdown.js'

export interface Entry {
  key: string
  /** A scalar, or the items of a list. */
  values: string[]
  firstLine: number
  lastLine: number
}

export interface FrontMatter {
  entries: Entry[]
  /** The line of the closing rule. */
  end: number
}

const keyed = /^["']?(\p{L}[\p{L}\p{N}_ -]*)["']?:(?:\s|$)/u

/** Each entry is parsed alone, and one that is no YAML, such as `assignee: @ann` or a backticked witness, is as written. */
function valuesOf(lines: string[]): string[] {
  // To YAML, an entry that was pasted with no-break spaces is one word.
  const document = parseDocument(lines.join('\n').replace(/[^\S\n\t]/g, ' '), { schema: 'failsafe' })
  try {
    const values = document.errors.length === 0 ? Object.values(document.toJS()).flat() : ['']
    if (values.length > 0 && values.every((value): value is string => typeof value === 'string' && value !== ''))
      return values
  } catch {
    // An alias of an anchor in another entry.
  }
  const written = lines.map((line, index) => (index === 0 ? line.replace(keyed, '') : line.replace(/^\s*- /, '')))
  return written.map((line) => withoutComment(line)).filter(Boolean)
}

/** Undefined unless the text opens with two rules that have only `key: value` entries between them. */
export function frontMatterOf(text: string): FrontMatter | undefined {
  const opening = /^\s*---[ \t]*[\r\n]/.exec(text)?.[0]
  if (opening === undefined) return undefined
  const lines = plainLinesOf(text)
  const entries: Omit<Entry, 'values'>[] = []
  for (let number = plainLinesOf(opening).length; number <= lines.length; number++) {
    const line = lines[number - 1] ?? ''
    const [key, last] = [keyed.exec(line)?.[1], entries.at(-1)]
    if (last && /^(?:---|\.\.\.)\s*$/.test(line)) {
      const read = entries.map((it) => ({ ...it, values: valuesOf(lines.slice(it.firstLine - 1, it.lastLine)) }))
      return { entries: read, end: number }
    }
    if (key) entries.push({ key, firstLine: number, lastLine: number })
    else if (/^\s*(?:#|$)/.test(line)) continue
    else if (last && /^(?:[\s\]]|- )/.test(line)) last.lastLine = number
    else return undefined
  }
  return undefined
}

export function entryLine(key: string, value: string): string {
  return stringify({ [key]: value }, { lineWidth: 0, version: '1.1' }).trimEnd()
}
