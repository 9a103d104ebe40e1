import { marked, type Token, type Tokens } from 'marked'
import type { Diff } from '../../commands/review/diff-of.js'
import { oneLine, printable } from '../../text/printable.js'
import { shortCommit } from '../../text/wording.js'
import { paint } from './layout.js'

function itemText({ tokens }: Tokens.ListItem): string {
  return `  - ${tokens.map(textOf).join('\n').trim().replaceAll('\n', '\n    ')}\n`
}

function textOf(token: Token): string {
  const inner =
    'tokens' in token && token.tokens ? token.tokens.map(textOf).join('') : 'text' in token ? token.text : ''
  switch (token.type) {
    case 'heading':
      return `${paint.bold(inner)}\n`
    case 'paragraph':
      return `${inner}\n`
    case 'list':
      return token.items.map(itemText).join('')
    case 'code':
      return inner.replace(/^/gm, paint.dim('│ '))
    case 'strong':
      return paint.bold(inner)
    case 'codespan':
      return paint.cyan(inner)
    case 'link':
      return `${inner} (${token.href})`
    default:
      return inner
  }
}

/** A proof's Markdown, as a terminal should show it. */
export function plainText(markdown: string): string {
  return marked.lexer(printable(markdown), { gfm: false }).map(textOf).join('').trimEnd()
}

function paintLine(line: string): string {
  if (/^(diff --git|\+\+\+ |--- )/.test(line)) return paint.bold(line)
  if (line.startsWith('@@')) return paint.cyan(line)
  if (line.startsWith('+')) return paint.green(line)
  return line.startsWith('-') ? paint.red(line) : line
}

/** Of work that came back, only what is new; undefined for any other. */
export function sinceLines(diffs: Diff[]): string[] | undefined {
  if (!diffs.some(({ since }) => since)) return undefined
  return diffs.flatMap(({ since, ...whole }) => {
    if (!since) return diffLines([whole])
    const span = `${whole.repo}: since you last looked, ${shortCommit(since.head)} to ${shortCommit(whole.head)}`
    const lines = since.diff.trim()
      ? printable(since.diff).trimEnd().split('\n').map(paintLine)
      : ['No file has changed.']
    return ['', paint.yellow(oneLine(span)), ...lines]
  })
}

export function diffLines(diffs: Diff[]): string[] {
  return diffs.flatMap(({ repo, branch, head, diff }) => [
    '',
    paint.dim(oneLine(`${repo}: ${branch} at ${shortCommit(head)}`)),
    ...printable(diff).trimEnd().split('\n').map(paintLine),
  ])
}
