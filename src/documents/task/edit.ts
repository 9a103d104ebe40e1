import { oneLine } from '../../text/printable.js'
import { bomOf, newlineOf, wholeLinesOf } from '../line-ends.js'
import { folded } from '../spelling.js'
import { entryLine } from './front-matter.js'
import { headerOf } from './header.js'

/** The task with one header line set or added, and every other byte as it was. */
export function withHeader(text: string, key: string, value: string): string {
  const bom = bomOf(text)
  const lines = wholeLinesOf(text.slice(bom.length))
  const newline = newlineOf(text)
  const line = `${key}: ${oneLine(value)}${newline}`
  const entry = `${entryLine(key.toLowerCase(), oneLine(value))}${newline}`
  const { title, fields, frontMatterEnd } = headerOf(text)
  const replaced = fields.filter((field) => field.key === folded(key))
  for (const { firstLine, lastLine } of replaced) {
    lines.fill('', firstLine, lastLine)
    lines[firstLine - 1] = firstLine < frontMatterEnd ? entry : line
  }
  if (replaced.length > 0) return bom + lines.join('')
  if (frontMatterEnd > 0) return bom + lines.toSpliced(frontMatterEnd - 1, 0, entry).join('')
  const at = fields[0] ? fields[0].firstLine - 1 : (title?.number ?? 0)
  const [before, after] = [lines.slice(0, at).join(''), lines.slice(at).join('')]
  if (fields[0]) return `${bom}${before}${line}${after}`
  const above = before === '' ? '' : newline.repeat(/[\r\n]$/.test(before) ? 1 : 2)
  return `${bom}${before}${above}${line}${/^[^\r\n]/.test(after) ? newline : ''}${after}`
}
