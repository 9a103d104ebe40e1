import { stemmer } from 'stemmer'
import { oneLine } from '../../text/printable.js'

/** Words that say nothing of a subject, with those that only frame a question to recall. */
const filler = new Set(
  `a about after all already also an and any anything are as at be because been before but by can could did do does done
  each ever for from had has have how i if in into is it its may me more must my no nor not of on once only or our over
  s should so some still such t than that the their them then there these they this those to up us was we were what when
  where whether which while who why will with would yet you your`.split(/\s+/),
)

export function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
}

/** The form under which a word is compared; null for filler. */
export function termOf(word: string): string | null {
  const lower = word.normalize('NFKC').toLowerCase()
  return filler.has(lower) ? null : stemmer(lower)
}

export function termsOf(text: string): Set<string> {
  return new Set([...new Set(wordsOf(text))].flatMap((word) => termOf(word) ?? []))
}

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
