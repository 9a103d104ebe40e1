import { stripVTControlCharacters } from 'node:util'
import { plainLinesOf } from './line-ends.js'

/** One line of a brief or a task. */
export interface Line {
  /** From 1. */
  number: number
  indent: number
  bullet: boolean
  /** Without its indent and bullet. Empty for a blank line, a rule, fenced code and an HTML comment. */
  text: string
}

const tabStop = 4

export function linesOf(document: string): Line[] {
  const lines = plainLinesOf(document).map(asSeen)
  return withoutAsides(lines).map((line, index) => {
    const rest = line.trim()
    const bullet = rest.match(/^(?:[-*+•–]|\d{1,3}[.)])(?:\s+(?:\[[ xX]\]\s+)?|$)/)?.[0] ?? ''
    const margin = line.slice(0, line.length - line.trimStart().length)
    const indent = [...margin].reduce(
      (column, space) => column + (space === '\t' ? tabStop - (column % tabStop) : 1),
      0,
    )
    const text = /^[-*_=]{3,}$/.test(rest) ? '' : rest.slice(bullet.length)
    return { number: index + 1, indent, bullet: bullet !== '', text }
  })
}

/** Text pasted from a page or a terminal carries characters that its writer cannot see. */
function asSeen(line: string): string {
  if (!/[^\t -~]/.test(line)) return line
  return stripVTControlCharacters(line)
    .replace(/[\ufeff\u200b\u2060]/g, '')
    .replace(/\p{Zs}/gu, ' ')
}

/** Blanks fenced code and HTML comments. One that is never closed hides nothing, since it might hide a cap. */
function withoutAsides(lines: string[]): string[] {
  const shown = [...lines]
  let open: { from: number; closer: string } | undefined
  lines.forEach((line, index) => {
    const text = line.trim()
    const fence = text.match(/^(`{3,}|~{3,})(?![`~])[^`]*$/)?.[1]
    if (!open && fence) {
      open = { from: index, closer: fence }
      return
    }
    if (!open && text.startsWith('<!--')) open = { from: index, closer: '-->' }
    if (open && (open.closer === '-->' ? text.includes('-->') : text.startsWith(open.closer))) {
      shown.fill('', open.from, index + 1)
      open = undefined
    }
  })
  return shown
}

/** A comment starts at `<!--`, or at a `#` with white space on both sides, outside backticks. */
export function withoutComment(text: string): string {
  for (const match of text.matchAll(/`[^`]*`|(?<!\S)#(?!\S)|<!--/g)) {
    if (!match[0].startsWith('`')) return text.slice(0, match.index).trim()
  }
  return text.trim()
}

/** `Key: value`, where the key may be in bold or backticks. */
export function fieldOf(text: string): { key: string; value: string } | undefined {
  const match = text.match(/^([*_`"]{0,2})(\p{L}[\p{L}\p{N}_ \t‐-―-]{0,39})[*`"]{0,2}\s{0,8}[:：=](?!\/\/)/u)
  if (!match) return undefined
  const [whole, emphasis = '', key = ''] = match
  const rest = text.slice(whole.length)
  const stillOpen = emphasis !== '' && !whole.includes(emphasis, emphasis.length)
  return { key: key.trim(), value: (stillOpen ? rest.replace(emphasis, '') : rest).trim() }
}

/** A value without the quotes, backticks or emphasis around it. */
export function bare(value: string): string {
  return (value.match(/^(?:\*{1,2}|["'`“‘])([^*"`“”]*)(?:\*{1,2}|["'`”’])$/)?.[1] ?? value).trim()
}

/** A value without a trailing remark, in brackets or after a dash. */
export function withoutRemark(value: string): string {
  return value.split(/\s(?:\(|[—–]|-{1,2}\s)/, 1)[0]?.trim() ?? ''
}

/** Backlog.md names its files `task-4 - Its-title.md`, where the dash starts no remark. */
const titledFile = /^[^.\s]+-\d[\d.]* - \S+\.md(?=\s|$)/i

/** The items of an inline list, with links reduced to their targets and remarks left out. */
export function itemsOf(value: string): string[] {
  return value
    .replace(/\[[^[\]]*\]\(([^()]*)\)/g, '$1')
    .replace(/(?<=\s)\([^()]*\)/g, '')
    .replace(/^\[(.*)\]$/, '$1')
    .split(/[,;]/)
    .map((item) => titledFile.exec(bare(item.trim()))?.[0] ?? bare(withoutRemark(item.trim())))
    .filter((item) => item !== '')
}

export function saysNone(value: string): boolean {
  return /^(?:none|n\/a|null|\(none\)|\[\]|[-–—])?\.?$/i.test(bare(value))
}
