import { diffArrays } from 'diff'
import * as conventions from './conventions.js'
import { byConvention } from './globs.js'

/** Past this many changed lines, a file is one hunk. */
const maxEditLength = 1000

export interface Hunk {
  /** The first changed line in the head. For a removal, the line that now stands there. */
  line: number
  added: number
  /** The base's lines, with their endings. */
  removed: string[]
}

const isInert = byConvention([...conventions.docs, ...conventions.lockfiles])
const indentationMatters = byConvention(conventions.indentationMatters)

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? []

export function canMatter(path: string): boolean {
  return !isInert(path)
}

/** Spaces count inside quotes, between two words and, in some languages, at the start of a line. */
function withoutSpacing(path: string, lines: string[]): string {
  const squeeze = (text: string): string =>
    text.replace(/(["'`]).*?\1|(\b\s+\b)|\s+/g, (found, quote, gap) => (quote ? found : gap ? ' ' : ''))
  const filled = lines.filter((line) => line.trim() !== '')
  if (!indentationMatters(path)) return squeeze(filled.join(''))
  return filled.map((line) => `${line.match(/^\s*/)?.[0]}${squeeze(line)}`).join('\n')
}

/** The runs of changed lines, less those that change only whitespace. */
export function hunksOf(path: string, before: string, after: string): Hunk[] {
  const [old, now] = [linesOf(before), linesOf(after)]
  const parts = old.length > 0 && now.length > 0 && diffArrays(old, now, { maxEditLength })
  if (!parts) return [{ line: 1, added: now.length, removed: old }]
  const hunks: Hunk[] = []
  let line = 1
  let open: Hunk | undefined
  for (const { added, removed, value } of parts) {
    if (added || removed) {
      open ??= { line, added: 0, removed: [] }
      if (hunks.at(-1) !== open) hunks.push(open)
      if (added) open.added += value.length
      else open.removed.push(...value)
    } else open = undefined
    if (!removed) line += value.length
  }
  const addedBy = (hunk: Hunk): string[] => now.slice(hunk.line - 1, hunk.line - 1 + hunk.added)
  return hunks.filter((hunk) => withoutSpacing(path, hunk.removed) !== withoutSpacing(path, addedBy(hunk)))
}

export function undoHunk(after: string, { line, added, removed }: Hunk): string {
  return linesOf(after)
    .toSpliced(line - 1, added, ...removed)
    .join('')
}
