import { markdownTable } from 'markdown-table'
import { oneLine, printable } from './printable.js'

/** What GitHub acts on even when it is escaped: a mention, a reference that may close an issue, an address. */
const actedOn = /@\w|#\d|GH-\d|:\/\/|www\./i
const codeSpanOrWord = /\(?`[^`]+`\)?[.,;:]?(?= |$)|[^ ]+/g
/** An underscore inside a word is no emphasis, and is left as it is for those who read the source. */
const markup = /[\\`*[\]<~$]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu

function backticksAround(content: string, least: number): string {
  const longest = (content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0)
  return '`'.repeat(Math.max(least, longest + 1))
}

/** Any text as a code span. */
export function code(content: string): string {
  const line =
    printable(content)
      .replace(/[^\S ]/g, ' ')
      .trim() || ' '
  const ticks = backticksAround(line, 1)
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`
}

function inertWord(word: string): string {
  if (/^[a-z\d]+[,;:]?$/i.test(word)) return word
  const [, open = '', stem = word, close = ''] = word.match(/^(\(?)(.+?)(\)?[.,;:]?)$/) ?? []
  if (/^`[^`]+`$/.test(stem)) return open + code(stem.slice(1, -1)) + close
  return actedOn.test(word) ? open + code(stem) + close : word.replace(markup, '\\$&')
}

/** Any text as one line of Markdown that shows it and does nothing else. Only its code spans stay markup. */
export function prose(content: string): string {
  const line = (oneLine(content).match(codeSpanOrWord) ?? []).map(inertWord).join(' ')
  return line.replace(/^[#>+=-]/, '\\$&').replace(/^(\d+)([.)])(?= |$)/, '$1\\$2')
}

/** Any text as a fenced block, which it cannot close. */
export function fence(content: string): string {
  const ticks = backticksAround(content, 3)
  return `${ticks}text\n${printable(content).replace(/[\u2028\u2029]/g, '\n')}\n${ticks}`
}

/** A link if the address is a plain web address, else the label alone. The label is Markdown. */
export function link(label: string, url: string): string {
  return /^https?:\/\/[\w.:/?=&%+*#~-]+$/.test(url) ? `[${label}](${url})` : label
}

/** A list item. Its later lines are indented, so that no line of a fenced block can pass for a heading. */
export function bullet(markdown: string): string {
  return `- ${markdown.replace(/\n(?=.)/g, '\n  ')}`
}

/** One line of Markdown as a table's cell. A backslash before a bar must not undo the bar's own escape. */
export function cell(markdown: string): string {
  return markdown.replace(/\\+\|?|\|/g, (run) => {
    if (!run.endsWith('|')) return run
    return `${run.slice(0, -1)}${run.length % 2 === 0 ? '\\\\' : '\\'}|`
  })
}

/** The lines of a table whose cells are Markdown: the header, its rule, then one a row. */
export function table(header: string[], rows: string[][]): string[] {
  const cells = [header, ...rows].map((row) => row.map(cell))
  return markdownTable(cells, { alignDelimiters: false }).split('\n')
}
