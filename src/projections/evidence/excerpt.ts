import { clip, clipStart } from '../../text/printable.js'
import { type Failure, failuresIn } from './failures.js'
import { linesOf } from './lines.js'

const HEADLINE_CHARS = 200
/** Fewer failures, each with its place and some of its error, say more than a list of names. */
const LEAST_CHARS_EACH = 400
const MARK = '✗ '
/** A line that completes the error above it with the values compared. */
const VALUES = /^\s*(?:(?:Expected|Received|left|right)[\w ]*: |\S.* !==? )/

/**
 * What failed in a command's output, in at most `chars` characters: each failure's headline, and under it its place
 * and the rest of its error. Where no format is known, the output's end.
 */
export function excerptOf(output: string, chars: number): string {
  if (chars < 2) return ''
  const lines = linesOf(output)
  if (isExcerpt(lines)) return clip(lines.join('\n'), chars)
  const failures = failuresIn(lines)
  return failures.length > 0 ? listed(failures, chars) : clipStart(lines.join('\n'), chars)
}

/** The first failure and its error, or else the last line. An excerpt of 250 characters or more gives the same. */
export function headlineOf(output: string): string {
  const lines = linesOf(excerptOf(output, 2 * LEAST_CHARS_EACH))
  return isExcerpt(lines) ? clip(lines[0]?.slice(MARK.length) ?? '', HEADLINE_CHARS) : lastLine(lines)
}

/** Whether `excerptOf` finds a failure, and does not fall back on the output's end. */
export function namesFailure(output: string): boolean {
  return isExcerpt(linesOf(excerptOf(output, 2 * LEAST_CHARS_EACH)))
}

function lastLine(lines: string[]): string {
  return clipStart(lines.at(-1) ?? '', HEADLINE_CHARS)
    .replaceAll('\t', ' ')
    .trim()
}

function isExcerpt(lines: string[]): boolean {
  return lines[0]?.startsWith(MARK) === true && lines.every((line) => /^(?:✗| {2}| ?…)/.test(line))
}

function listed(failures: Failure[], chars: number): string {
  const more = (count: number) => (count > 0 ? [`… and ${count} more`] : [])
  const blocks: string[] = []
  let room = chars - more(failures.length - 1).join('').length
  for (const [index, failure] of failures.entries()) {
    const share = Math.max(LEAST_CHARS_EACH, Math.floor(room / (failures.length - index)) - 1)
    const block = clip(blockOf(failure), share)
    if (index > 0 && block.length >= room) break
    blocks.push(clip(block, Math.max(room, MARK.length + HEADLINE_CHARS + 2)))
    room -= block.length + 1
  }
  return clip([...blocks, ...more(failures.length - blocks.length)].join('\n'), chars)
}

function blockOf({ name, error, frame }: Failure): string {
  const rest = error.findIndex((line, index) => index > 0 && !VALUES.test(line))
  const summary = error.slice(0, rest < 0 ? undefined : rest)
  const headline = (title: string) => [title, summary.join(' ')].filter(Boolean).join(': ').replace(/\s+/g, ' ').trim()
  const whole = headline(name) || 'a test with no name failed'
  const fits = whole.length <= HEADLINE_CHARS
  // A long name must not push the error out.
  const first = fits ? whole : clip(headline(clipStart(name, HEADLINE_CHARS / 2)), HEADLINE_CHARS)
  const details = [frame && `at ${frame}`, ...error.slice(fits ? summary.length : 0)].filter(Boolean)
  return [MARK + first, ...details].join('\n  ')
}
