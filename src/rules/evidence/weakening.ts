import { switchesOff } from './conventions.js'

/** How many ways of lining the two texts up are followed at once. */
const alignments = 64

/** Strings and comments need not be closed, or each opening in a file of them would be searched to its end. */
const strings = /""".*?(?:"""|$)|'''.*?(?:'''|$)|`(?:\\.|[^`\\])*`?|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?/s

function tokenizer(comment: RegExp): RegExp {
  return new RegExp(`(${comment.source}|[,;])|(${strings.source})|\\w+|\\n|\\S`, 'gs')
}

const languages: [extension: RegExp, tokens: RegExp][] = [
  [/\.(?:[cm]?[jt]sx?|go|rs|java|kt|scala|groovy|swift|cs|c|cc|cpp|h)$/, tokenizer(/\/\/[^\n]*|\/\*.*?(?:\*\/|$)/)],
  [/\.(?:py|rb)$/, tokenizer(/#[^\n]*/)],
]

/** Each line, less what a formatter may change: spaces, comments, separators, quotes and the brackets of `(t) =>`. */
function essentialLines(path: string, text: string): string[] {
  const tokens = languages.find(([extension]) => extension.test(path))?.[1]
  if (!tokens) return text.split(/\r?\n/).map((line) => line && `${line}\n`)
  const lines = ['']
  for (const [token, ignored, quoted] of text.matchAll(tokens)) {
    if (token === '\n') lines.push('')
    else if (!ignored) lines[lines.length - 1] += `${quoted ? quoted.replace(/\\?['"]/g, '"') : token}\0`
  }
  return lines.map((line) => line.replace(/\(\0(\w+\0)\)\0(?==\0>)/g, '$1'))
}

/** Whether some of the lines, in order, spell out the old text, wherever that broke its own. */
function spellsOut(lines: string[], old: string): boolean {
  let reached = [0]
  for (const line of lines) {
    const further = reached.filter((at) => old.startsWith(line, at)).map((at) => at + line.length)
    if (line !== '' && further.length > 0)
      reached = [...new Set([...further, ...reached])].sort((a, b) => b - a).slice(0, alignments)
  }
  return reached[0] === old.length
}

/** Whether a test lost or changed a line, or gained a way to be skipped. What cannot be read counts as weakened. */
export function isWeakened(path: string, before: string | undefined, after: string | undefined): boolean {
  if (before === undefined || after === undefined || /[\0\ufffd]/.test(before + after)) return true
  const switches = (text: string): number => text.match(switchesOff)?.length ?? 0
  if (switches(after) > switches(before)) return true
  return !spellsOut(essentialLines(path, after), essentialLines(path, before).join(''))
}
