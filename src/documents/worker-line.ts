import * as z from 'zod'
import { type SentLine, sentLineSchema } from '../events/worker-line.js'
import { messageOf } from '../failure.js'
import { limits } from '../limits.js'
import { oneLine } from '../text/printable.js'
import { booleanOf, wholeNumberOf } from './numbers.js'
import { refuseText } from './problem.js'
import { alternatives, nearest, quoted, spelled, suggestion } from './spelling.js'

const example = '{"kind":"note","text":"halfway"}'
const schemas = new Map(sentLineSchema.options.map((schema) => [schema.shape.kind.value, schema]))

/** One line of an outbox, or why it is refused and how to mend it. */
export function parseWorkerLine(text: string): { line: SentLine } | { reason: string } {
  const refusal = refuseText(text, limits.outboxLineBytes, 'Put long output in a file, and name the file.')
  if (refusal !== undefined) return { reason: refusal }
  const written = fieldsOf(text.trim())
  if (typeof written === 'string') return { reason: `${written}. Write one JSON object a line, like ${example}.` }
  const kinds = [...schemas.keys()]
  const named = written.find(([key]) => spelled(key, ['kind']))?.[1]
  if (typeof named !== 'string') return { reason: `kind is missing. Add one of ${alternatives(kinds)}.` }
  const kind = spelled(named, kinds)
  const schema = kind && schemas.get(kind)
  if (!schema) return { reason: `unknown kind ${quoted(named)}. ${suggestion(named, kinds)}` }
  return lineOf(schema, written)
}

/** The object's fields, or why there is no object. */
function fieldsOf(json: string): [string, unknown][] | string {
  if (!json.startsWith('{')) return `${quoted(json)} is not a JSON object`
  try {
    return Object.entries(JSON.parse(json))
  } catch (error) {
    if (/\}\r\{/.test(json)) return 'its lines end in CR alone, where LF or CRLF is needed'
    return `this is not valid JSON (${oneLine(messageOf(error))})`
  }
}

function lineOf(
  schema: (typeof sentLineSchema.options)[number],
  written: [string, unknown][],
): { line: SentLine } | { reason: string } {
  const shape: Record<string, z.ZodType> = schema.shape
  const [kind, names] = [schema.shape.kind.value, Object.keys(shape)]
  const fields: Record<string, unknown> = {}
  for (const [key, raw] of written.filter(([, value]) => value !== null)) {
    const name = spelled(key, names)
    if (name === undefined) {
      // Other fields are a script's own business. A near miss would lose what it holds, but `done` matters more.
      const meant = kind === 'done' ? undefined : nearest(key, names)
      const isMissed = meant !== undefined && !written.some(([other]) => spelled(other, [meant]))
      if (isMissed) return { reason: `${kind} has no field ${quoted(key)}. Did you mean ${meant}?` }
      continue
    }
    const value = coerced(raw, shape[name])
    if (name in fields && fields[name] !== value) return { reason: `${name} has two values. Keep one.` }
    fields[name] = value
  }
  const parsed = schema.safeParse(fields)
  if (parsed.success) return { line: parsed.data }
  return { reason: parsed.error.issues.map((issue) => explain(kind, issue, fields)).join(' ') }
}

/** A shell script writes everything as a string, and a program writes a figure as a number. */
function coerced(value: unknown, field: z.ZodType | undefined): unknown {
  if (field instanceof z.ZodOptional) return coerced(value, field.unwrap() as z.ZodType)
  const type = field?.type
  if (typeof value === 'object') return value
  const text = String(value)
  if (type === 'number') return typeof value === 'string' ? (numberIn(value.trim()) ?? value) : value
  if (type === 'boolean') return booleanOf(text.trim()) ?? value
  if (type === 'enum') return text.trim().toLowerCase().replace(/[_ ]/, '-')
  return type === 'literal' ? spelled(text, [...schemas.keys()]) : text
}

/** Programs write these, so a dot is a decimal point, except in `12.000`, which could be either. */
function numberIn(text: string): number | undefined {
  return /^\d*\.\d+$/.test(text) && !/^[1-9]\d*\.000$/.test(text) ? Number(text) : wholeNumberOf(text)
}

const expectations: Record<string, string> = {
  tokens: 'a whole number of 0 or more',
  line: 'one line’s number',
  cpuHours: 'a number above 0',
  passed: 'true or false',
}

function explain(kind: string, issue: z.core.$ZodIssue, fields: Record<string, unknown>): string {
  const name = String(issue.path[0])
  const value = fields[name]
  const expected = issue.code === 'invalid_value' ? alternatives(issue.values.map(String)) : expectations[name]
  if (value === undefined || value === '') return `${kind} needs ${name}${expected ? `: ${expected}` : ''}.`
  const came = typeof value === 'object' ? 'a list or an object' : quoted(String(value))
  return `${name} must be ${expected ?? 'text'}, not ${came}.`
}
