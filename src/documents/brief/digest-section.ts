import { newlineOf, wholeLinesOf } from '../line-ends.js'
import { linesOf } from '../markdown.js'

/** Whatever a person writes below this line is theirs, with or without a heading. */
const endMark = '<!-- end of digest -->'

/** The lines that a record's digest takes, from its heading to its end mark or else to the next section. */
function spanOf(record: string, lines: string[]): { from: number; to: number } | undefined {
  const headings = linesOf(record).filter(({ indent, bullet, text }) => indent === 0 && !bullet && /^##? /.test(text))
  const at = headings.findIndex(({ text }) => /^## +digest$/i.test(text))
  const from = (headings[at]?.number ?? 0) - 1
  if (from < 0) return undefined
  const marked = lines.findIndex((line, index) => index > from && line.trimEnd() === endMark)
  const next = (headings[at + 1]?.number ?? lines.length + 1) - 1
  if (marked >= 0 && marked < next) return { from, to: marked + 1 }
  return { from, to: lines.findLastIndex((line, index) => index < next && line.trim() !== '') + 1 }
}

/** A brief's record with its `## Digest` set or, given null, taken out. Every other byte stays as it was. */
export function withDigest(record: string, digest: string | null): string {
  const newline = newlineOf(record)
  const section = digest === null ? '' : `## Digest\n\n${digest.trimEnd()}\n\n${endMark}\n`.replaceAll('\n', newline)
  const lines = wholeLinesOf(record)
  const span = spanOf(record, lines)
  if (span) return lines.toSpliced(span.from, span.to - span.from, section).join('')
  if (digest === null || record === '') return record + section
  const gap = record.endsWith(newline.repeat(2)) ? 0 : record.endsWith(newline) ? 1 : 2
  return record + newline.repeat(gap) + section
}
