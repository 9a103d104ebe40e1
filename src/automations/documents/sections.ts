import { plainLinesOf } from '../../documents/line-ends.js'
import type { Problem } from '../../documents/problem.js'
import { spelled } from '../../documents/spelling.js'
import { limits } from '../../limits.js'
import { clip, oneLine, printable } from '../../text/printable.js'
import type { Pattern } from '../rules/approval.js'

const names = ['Prompt', 'Output instructions', 'Notification', 'Pattern'] as const
type SectionName = (typeof names)[number]

/** The lines from `from` up to `to`, counted from 0. */
interface Span {
  from: number
  to: number
}

export interface Layout {
  /** Without line ends. */
  lines: string[]
  /** Between the two `---`. */
  front: Span
  /** Each starts below its heading. */
  sections: Map<SectionName, Span>
}

const isRule = (line: string): boolean => /^-{3,}$/.test(line.trim())
const isAboveFront = (line: string): boolean => /^(?:#(?!#).*|<!--.*-->)?$/.test(line.trim())

/** A manifest's parts. Only the four known headings, outside code fences, divide it: any other is part of the text. */
export function layoutOf(text: string): Layout | Problem {
  const lines = plainLinesOf(text)
  const opening = lines.findIndex((line) => !isAboveFront(line))
  if (!isRule(lines[opening] ?? '')) {
    const message = 'a manifest starts with its settings, between two lines of ---. Add them, even if empty.'
    return { line: Math.max(opening, 0) + 1, message }
  }
  const closing = lines.findIndex((line, index) => index > opening && (isRule(line) || sectionAt(line) === 'Prompt'))
  if (!isRule(lines[closing] ?? '')) {
    return {
      line: opening + 1,
      message: 'the settings that start here are never closed. Add a line of --- below them.',
    }
  }
  const sections = sectionsOf(lines, closing + 1)
  return sections instanceof Map ? { lines, front: { from: opening + 1, to: closing }, sections } : sections
}

function sectionAt(line: string): SectionName | undefined {
  const heading = line.match(/^ {0,3}##(?!#)(.{1,60})$/)?.[1] ?? ''
  return spelled(heading, names)
}

function sectionsOf(lines: string[], start: number): Layout['sections'] | Problem {
  const sections: Layout['sections'] = new Map()
  let current: Span | undefined
  let fence: { marks: string; line: number } | undefined
  for (const [index, line] of lines.entries()) {
    if (index < start) continue
    if (fence) {
      if (closes(line, fence.marks)) fence = undefined
      continue
    }
    const marks = line.trim().match(/^(?:[-*+] +|\d{1,3}[.)] +)?(`{3,}(?=[^`]*$)|~{3,})/)?.[1]
    if (marks) fence = { marks, line: index + 1 }
    const name = sectionAt(line)
    if (!name) continue
    if (sections.has(name)) return { line: index + 1, message: `## ${name} comes twice. Keep one, or fence this one.` }
    if (current) current.to = index
    current = { from: index + 1, to: lines.length }
    sections.set(name, current)
  }
  return fence
    ? { line: fence.line, message: `this code fence is never closed. End it with ${fence.marks}.` }
    : sections
}

function closes(line: string, marks: string): boolean {
  return line.trim().startsWith(marks) && /^(?:`+|~+)$/.test(line.trim())
}

/** A part's text, less the blank lines around it and the spaces that editors trim from line ends. */
export function textOf({ lines }: Layout, span: Span | undefined): string {
  const kept = span ? lines.slice(span.from, span.to).map((line) => line.trimEnd()) : []
  return kept.join('\n').replace(/^\n+/, '').trimEnd()
}

/** A pattern within its limits. It is applied on reading too, since anyone can edit the file. */
export function capped({ playbook, lessons }: Pattern): Pattern {
  const lines = lessons.map((lesson) => clip(oneLine(lesson), limits.lessonChars)).filter((lesson) => lesson !== '')
  return { playbook: clip(printable(playbook).trim(), limits.playbookChars), lessons: lines.slice(-limits.lessons) }
}

/** The text below `## Pattern`: a playbook, then a list under `### Lessons`, oldest first. */
export function patternOf(text: string): Pattern {
  const [playbook = '', ...lessons] = text.split(/^### *lessons:?$/im)
  return capped({
    playbook: playbook.replace(/^### *playbook:?$/im, '').replace(/^> ?/gm, ''),
    lessons: lessons.flatMap((list) => list.split('\n')).map((line) => line.replace(/^\s*[-*+] (?:Lesson: )?/, '')),
  })
}

/** Every line starts with a mark, so that nothing learned can be read as a heading or a fence. */
export function patternLines({ playbook, lessons }: Pattern): string[] {
  const quote = playbook.split(/[\n\u2028\u2029]/).map((line) => `> ${line}`.trimEnd())
  const list = lessons.map((lesson) => `- ${/^(?:[`~]{3}|Lesson: )/.test(lesson) ? 'Lesson: ' : ''}${lesson}`)
  return [
    ...(playbook === '' ? [] : ['### Playbook', '', ...quote, '']),
    ...(list.length === 0 ? [] : ['### Lessons', '', ...list, '']),
  ]
}
