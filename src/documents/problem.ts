import { grouped } from '../text/wording.js'
import { linesOf } from './markdown.js'

/** Something wrong in a file that a person typed. The message gives the cause and the mend. */
export interface Problem {
  line: number
  message: string
}

export function describeProblems(file: string, problems: Problem[]): string {
  return problems.map(({ line, message }) => `${file}:${line}: ${message}`).join('\n')
}

/** Why this text is not worth parsing: it is past its limit, or it is no text. */
export function refuseText(text: string, bytes: number, mend: string): string | undefined {
  if (Buffer.byteLength(text) > bytes) return tooLarge(bytes, mend)
  if (text.includes('\0')) return 'this is not UTF-8 text: it holds NUL bytes, as UTF-16 does. Save it as UTF-8.'
  return undefined
}

/** Both sides of a conflict would be read as one text. A marker that is indented or fenced is only quoted. */
export function conflictIn(document: string): Problem | undefined {
  const marker = linesOf(document).find(({ indent, bullet, text }) => !indent && !bullet && /^<{7}( |$)/.test(text))
  return marker && { line: marker.number, message: 'this is the marker of a merge conflict. Resolve that conflict.' }
}

export function tooLarge(bytes: number, mend: string): string {
  return `this is larger than the limit of ${grouped(bytes / 1024)} KiB. ${mend}`
}
