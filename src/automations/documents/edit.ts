import { isMap, isScalar, parseDocument, stringify } from 'yaml'
import { bomOf, newlineOf, plainLinesOf } from '../../documents/line-ends.js'
import { spelled } from '../../documents/spelling.js'
import type { Pattern } from '../rules/approval.js'
import { type Layout, layoutOf, patternLines } from './sections.js'

/** Changes a manifest's lines, and keeps its byte order mark and its line ends. One with no layout stays as it is. */
function rewritten(text: string, change: (layout: Layout) => string[]): string {
  const layout = layoutOf(text)
  if ('message' in layout) return text
  return bomOf(text) + change(layout).join(newlineOf(text))
}

function switched(front: string, key: string, value: boolean): string {
  const { contents } = parseDocument(front, { schema: 'failsafe' })
  const pairs = isMap(contents) ? contents.items : []
  const written = pairs.find((pair) => isScalar(pair.key) && spelled(String(pair.key.value), [key]))?.value
  if (isScalar(written) && written.range) {
    const [from, to] = written.range
    return `${front.slice(0, from).trimEnd()} ${value}${front.slice(to).replace(/^#/, ' #')}`
  }
  const indent = front.match(/^ *(?=[^\s#])/m)?.[0] ?? ''
  return `${front}${front === '' ? '' : '\n'}${indent}${key}: ${value}`
}

/** The manifest with one setting changed or added, and its comments and all else as they were. */
export function withSwitch(text: string, key: 'enabled' | 'shared', value: boolean): string {
  return rewritten(text, ({ lines, front: { from, to } }) =>
    lines.toSpliced(from, to - from, ...switched(lines.slice(from, to).join('\n'), key, value).split('\n')),
  )
}

export function withPattern(text: string, pattern: Pattern): string {
  return rewritten(text, ({ lines, sections }) => {
    const body = ['', ...patternLines(pattern)]
    const span = sections.get('Pattern')
    if (span) return lines.toSpliced(span.from, span.to - span.from, ...body)
    return [...lines, ...(lines.at(-1) === '' ? [] : ['']), '## Pattern', ...body]
  })
}

export interface Draft {
  /** The front matter. A setting that is undefined is left out. */
  settings: Record<string, unknown>
  prompt: string
  outputInstructions?: string | undefined
  notification?: string | undefined
}

export function renderManifest({ settings, prompt, outputInstructions, notification }: Draft): string {
  const sections = Object.entries({
    Prompt: prompt,
    'Output instructions': outputInstructions,
    Notification: notification,
  })
  const written = sections.flatMap(([name, text]) => (text === undefined ? [] : `\n## ${name}\n\n${text.trim()}\n`))
  // Read as YAML 1.1, a bare 07:30 is a number, so other tools need the quotes that this version adds.
  return `---\n${stringify(settings, { version: '1.1', lineWidth: 0 })}---\n${written.join('')}`
}

/** The file ignores itself, so that it names no private automation to others, and no pull stumbles on it. */
const preamble = ['# Written by shiftledger, for this checkout: what is listed here stays private.', '/.gitignore']

function linesOf(text: string): string[] {
  return plainLinesOf(text.trimEnd())
}

/** What editors leave beside a manifest: `deps.md~`, `.deps.md.swp`, `deps.md.bak`, `#deps.md#` and `.#deps.md`. */
export const backupRules = ['/*.md~', '/*.md.*', '/#*.md#', '/.#*.md']

/** A .gitignore with these rules last, where they win. */
export function withRules(text: string | undefined, rules: string[]): string {
  const lines = text === undefined ? preamble : linesOf(text).filter((line) => !rules.includes(line))
  return `${[...lines, ...rules].join('\n')}\n`
}

/** A .gitignore without this rule; undefined when nothing worth keeping is left. */
export function withoutRule(text: string | undefined, rule: string): string | undefined {
  if (text === undefined || !linesOf(text).includes(rule)) return text
  const lines = linesOf(text).filter((line) => line !== rule)
  return lines.every((line) => preamble.includes(line)) ? undefined : `${lines.join('\n')}\n`
}

/** The rule for one file of the folder, whatever its name holds. */
export function ruleFor(name: string): string {
  return `/${name.replace(/[\\*?[]/g, '\\$&').replace(/[\r\n]/g, '?')}`
}
