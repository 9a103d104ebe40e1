import { oneLine } from '../text.js'

/** Such as `Type: bug`, or one item of a list under it. */
const headerLine = /^(?:[A-Z][\w-]*: ?)?\S*$/
/** Such as `Type: bug  # a hint`. A `#` between backticks begins no comment. */
const commentedField = /^([A-Z][\w-]*:(?:`[^`\n]*`|[^`\n])*?)[ \t]#(?!\S).*/gm
const htmlComment = /<!--(?:(?!<!--).)*?-->/gs
const tableRule = /^\|[ :|-]+$/
const codeSpanOrEscape = /`[^`]+`|\\([!-/:-@[-`{-~])/g

/** A template's comments are in every file that was made from it, and say nothing of any. */
export function withoutComments(markdown: string): string {
  return markdown.replace(htmlComment, '').replace(commentedField, '$1')
}

function withoutBars(line: string): string {
  if (!line.startsWith('|')) return line
  const cells = line.split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll('\\|', '|'))
  return cells.filter(Boolean).join(' · ')
}

/** Code spans stay, as both the page and the terminal show them. */
function withoutMarkup(line: string): string {
  return withoutBars(line)
    .replace(/\*\*([^*]+)\*\*/g, '$1')
    .replace(/^[#>*+ -]+/, '')
    .replace(/(?<!\\)\[([^[\]]+)\]\([^()\s]+\)/g, '$1')
    .replace(codeSpanOrEscape, (span, escaped) => escaped ?? span)
}

/** The lines of a Markdown text that say something, as plain words. A table gives its rows, but not its head. */
export function passagesOf(markdown: string): string[] {
  const lines = markdown.split(/\r\n?|\n/).map(oneLine)
  return lines
    .filter((line, index) => !tableRule.test(line) && !tableRule.test(lines[index + 1] ?? ''))
    .map(withoutMarkup)
    .filter((line) => !headerLine.test(line))
}
