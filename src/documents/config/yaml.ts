import { type Document, isMap, isNode, isScalar, isSeq, visit } from 'yaml'
import type * as z from 'zod'
import { messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { clip, oneLine } from '../../text/printable.js'
import { plainLinesOf } from '../line-ends.js'
import type { Problem } from '../problem.js'
import { folded, quoted } from '../spelling.js'
import { documentOf, type Fault } from './syntax.js'

/** YAML checked against a schema whose scalars are all strings, or every problem with its line. */
export function readYaml<Value>(text: string, schema: z.ZodType<Value>): { value: Value } | { problems: Problem[] } {
  const source = plainLinesOf(text).join('\n')
  const syntax = documentOf(source)
  const read = 'faults' in syntax ? syntax : checked(syntax.document, schema)
  if ('value' in read) return read
  const lineAt = (offset: number) => source.slice(0, offset).split('\n').length
  const faults = read.faults.slice(0, limits.configProblems).sort((a, b) => a.offset - b.offset)
  return { problems: faults.map(({ offset, message }) => ({ line: lineAt(offset), message })) }
}

function checked<Value>(document: Document, schema: z.ZodType<Value>): { value: Value } | { faults: Fault[] } {
  let written: unknown
  try {
    written = document.toJS()
  } catch (error) {
    const message = `${clip(oneLine(messageOf(error)), 200)}. Quote a value that starts with "*".`
    return { faults: [{ offset: 0, message }] }
  }
  // Compiling a parser takes longer than its one use.
  const parsed = schema.safeParse(written, { jitless: true })
  const issues = (parsed.error?.issues ?? []).slice(0, limits.configProblems)
  const faults = repeatedKeys(document).concat(
    issues.map(({ path, message }) => ({ offset: offsetOf(document, path), message: `${nameOf(path)} ${message}` })),
  )
  return parsed.success && faults.length === 0 ? { value: parsed.data } : { faults }
}

/** The library's own check takes quadratic time, and does not name the key. */
function repeatedKeys(document: Document): Fault[] {
  const faults: Fault[] = []
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>()
      for (const key of items.map((pair) => pair.key).filter(isScalar)) {
        const message = `${quoted(String(key.value))} is set twice. Keep one.`
        if (seen.has(key.value)) faults.push({ offset: key.range?.[0] ?? 0, message })
        seen.add(key.value)
      }
    },
  })
  return faults
}

function nameOf(path: PropertyKey[]): string {
  const name = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`)).join('')
  return clip(oneLine(name.slice(1)), 120) || 'the file'
}

/** Where the deepest written part of a path starts. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  let node: unknown = document.contents
  let offset = 0
  for (const step of path) {
    const next = childOf(node, step)
    if (!isNode(next?.key)) break
    offset = next.key.range?.[0] ?? offset
    node = next.value
  }
  return offset
}

function childOf(node: unknown, step: PropertyKey): { key: unknown; value: unknown } | undefined {
  if (typeof step === 'number') {
    const item = isSeq(node) ? node.items[step] : node
    return { key: item, value: item }
  }
  if (!isMap(node)) return undefined
  const keyed = (same: (key: string) => boolean) =>
    node.items.find(({ key }) => isScalar(key) && same(String(key.value)))
  return keyed((key) => key === step) ?? keyed((key) => folded(key) === folded(String(step)))
}
