import { isMap, isScalar, parseDocument, stringify } from 'yaml'
import type { Pattern } from '../../rules/automations/manifest.js'
import { bomOf, newlineOf } from '../line-ends.js'
import { spelled } from '../spelling.js'
import { patternLines } from './pattern.js'
import { type Layout, layoutOf } from './sections.js'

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
