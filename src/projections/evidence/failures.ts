import { clip } from '../../text/printable.js'
import { COMPILERS, FOREIGN_FRAME, type Format, FRAMES, SHORT_REPORTS, STACK_TRACES, TEST_RUNNERS } from './formats.js'

export type Failure = {
  /** The index of its first line. */
  start: number
  /** The test, or the place that a compiler refused. A bare stack trace has none. */
  name: string
  error: string[]
  /** The innermost frame in the project. */
  frame: string | undefined
  hasStack: boolean
}

const LINE_CHARS = 500
const ERROR_LINES = 40
/** Node prints the place of a syntax error, its line and a caret above the error, and not in the stack. */
const LINES_ABOVE_TRACE = 3
/** All that node:test says of a file whose process died. */
const FILE_DIED = /^'?test failed'?$/

/** Failing tests, then compilers' errors. Stack traces count only where there is neither, for passing tests log them too. */
export function failuresIn(output: string[]): Failure[] {
  // A line that has lost its start could pass for anything.
  const lines = output.filter((line) => !line.startsWith('…')).map((line) => clip(line, LINE_CHARS))
  const traces = tracesIn(lines)
  const named = [...withCrashes(testsIn(lines), traces), ...findAll(COMPILERS, lines).filter(isPlaced)]
  // The last trace is the one that ended the program.
  return named.length > 0 ? named : traces.toReversed()
}

function testsIn(lines: string[]): Failure[] {
  const found = findAll(TEST_RUNNERS, lines)
  const short = found.some(hasError) ? [] : findAll(SHORT_REPORTS, lines)
  return short.length > 0 ? short : found
}

function hasError(failure: Failure): boolean {
  return failure.error.length > 0
}

/** Many programs print `error: …`; a compiler also says where. */
function isPlaced(failure: Failure): boolean {
  return failure.name !== '' || failure.hasStack
}

function tracesIn(lines: string[]): Failure[] {
  // TAP passes a test file's own output on as comments.
  const plain = lines.map((line) => line.replace(/^# /, ''))
  return findAll(STACK_TRACES, plain)
    .filter((trace) => trace.hasStack)
    .map((trace) => {
      const above = plain.slice(Math.max(0, trace.start - LINES_ABOVE_TRACE), trace.start)
      return { ...trace, frame: trace.frame ?? above.map(frameOf).find(inProject) }
    })
}

/** A test file that died takes the error of the trace before it. */
function withCrashes(tests: Failure[], traces: Failure[]): Failure[] {
  let next = 0
  return tests.map((test) => {
    let crash: Failure | undefined
    while ((traces[next]?.start ?? Infinity) < test.start) crash = traces[next++]
    return crash && FILE_DIED.test(test.error[0] ?? '') ? { ...crash, name: test.name } : test
  })
}

/** In the order printed, and each once, though a runner may repeat them at its end. */
function findAll(formats: Record<string, Format>, lines: string[]): Failure[] {
  const found = Object.values(formats).flatMap((format) => find(format, lines))
  const distinct = new Map<string, Failure>()
  for (const failure of found.sort((a, b) => a.start - b.start)) {
    const key = [failure.name, failure.frame, ...failure.error].join('\n')
    if (!distinct.has(key)) distinct.set(key, failure)
  }
  return [...distinct.values()]
}

function find(format: Format, lines: string[]): Failure[] {
  const { opens, ends, after, verdict } = format
  const first = after ? lines.findIndex((line) => after.test(line)) : 0
  if (first < 0) return []
  const failed = verdict && new Set(lines.map((line) => verdict.exec(line)?.groups?.name))
  const found: Failure[] = []
  for (let start = first; start < lines.length; start++) {
    const opening = opens.exec(lines[start] ?? '')
    if (!opening || failed?.has(opening.groups?.name) === false) continue
    let end = start + 1
    while (end < lines.length && ![ends, opens].some((pattern) => pattern.test(lines[end] ?? ''))) end++
    found.push({ start, ...read(format, opening.groups ?? {}, lines.slice(start + 1, end)) })
  }
  // A suite fails with its tests, and has no error of its own.
  const explained = (format.groups ? ungrouped(found) : found).filter(hasError)
  return explained.length > 0 ? explained : found
}

function ungrouped(failures: Failure[]): Failure[] {
  let below: Failure | undefined
  return failures
    .toReversed()
    .map((failure) => {
      below = below && !hasError(failure) ? { ...below, start: failure.start, name: failure.name } : failure
      return below
    })
    .reverse()
}

function read(format: Format, opening: { name?: string; error?: string }, lines: string[]): Omit<Failure, 'start'> {
  const { nameEnds, errorStarts, omits, errorLast } = format
  const indexOf = (pattern: RegExp | undefined, among: string[]) => among.findIndex((line) => pattern?.test(line))
  const nameLines = Math.max(0, indexOf(nameEnds, [opening.name ?? '', ...lines]))
  const name = [opening.name ?? '', ...lines.slice(0, nameLines)].map((part) => part.trim()).join(' ')
  const body = lines
    .slice(Math.max(nameLines, indexOf(errorStarts, lines)))
    .map((line) => (omits ? line.replace(omits, (omitted) => omitted.replace(/\S.*/, '')) : line))
    .filter((line) => line.trim() !== '')
  const frames = body.map(frameOf)
  const error = errorLast ? body.flatMap((line) => errorLast.exec(line)?.[1] ?? []) : aboveStack(body, frames)
  return {
    name: name.replace(/:$/, ''),
    error: [...(opening.error ? [opening.error] : []), ...dedent(error.slice(0, ERROR_LINES))],
    frame: errorLast ? frames.findLast(inProject) : frames.find(inProject),
    hasStack: frames.slice(0, ERROR_LINES).some(Boolean),
  }
}

/** The error's lines, and its causes. Rust names the place first, so a frame on the first line ends nothing. */
function aboveStack(body: string[], frames: (string | undefined)[]): string[] {
  const stack = frames.findIndex((frame, index) => frame && (index > 0 || /^\s*at /.test(body[0] ?? '')))
  return body.filter((line, index) => (stack < 0 || index < stack ? !frames[index] : line.startsWith('Caused by: ')))
}

function frameOf(line: string): string | undefined {
  const text = line.trim()
  return FRAMES.map((frame) => frame.exec(text)?.[1]).find(Boolean)
}

function inProject(frame: string | undefined): boolean {
  return frame !== undefined && /(?::|line )\d/.test(frame) && !FOREIGN_FRAME.test(frame)
}

function dedent(lines: string[]): string[] {
  const indent = Math.min(...lines.map((line) => line.search(/\S/)))
  return lines.map((line) => line.slice(indent))
}
