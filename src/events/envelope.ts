import * as z from 'zod'
import { timeSchema } from './values.js'
import { eventSchemas, isKnown, type StoredEvent } from './vocabulary.js'

export const idSchema = z.string().regex(/^[0-7][0-9A-HJKMNP-TV-Za-hjkmnp-tv-z]{25}$/, 'expected a ULID')
export const actorSchema = z.string().min(1)

/** What every line holds, whichever version wrote it. */
export const envelopeSchema = z.object({
  v: z.int().positive().describe('The version of the format.'),
  seq: z.int().positive().describe('Counts from 1, with no gap.'),
  id: idSchema.describe('A ULID.'),
  at: timeSchema.describe('When the event was decided, in UTC. Clocks can step back; `seq` gives the order.'),
  type: z.string().describe('What happened.'),
  actor: actorSchema.describe('Who recorded it.'),
  data: z.object({}).describe('The fields of its type, and perhaps more.'),
  hash: z.string().describe('The hex SHA-256 of the previous `hash`, then this line up to its final `,"hash":`.'),
})

/** Compiling a schema costs about as much as this many uses of it, and most processes end before that. */
const usesBeforeCompiling = 50
const known = new Map<z.ZodType, z.ZodType | number>()

/** A check that builds nothing, once the schema has been used often enough to pay for it. */
function compiledOf(schema: z.ZodType): z.ZodType | undefined {
  const found = known.get(schema) ?? 0
  if (typeof found !== 'number') return found
  known.set(schema, found < usesBeforeCompiling ? found + 1 : z.compile(schema))
  return undefined
}

/** What a schema has against a value, on one line. */
export function complaintOf(schema: z.ZodType, value: unknown, root?: string): string | undefined {
  const compiled = compiledOf(schema)
  if (compiled && z.validate(compiled, value)) return undefined
  return schema
    .safeParse(value, { jitless: true })
    .error?.issues.map(({ path, message }) => {
      const field = (root ? [root, ...path] : path).join('.')
      return field ? `${field}: ${message}` : message
    })
    .join('; ')
}

/** Why a parsed line is no event, or undefined when it is one. The `data` of a later version is not judged. */
export function refuseEvent(value: unknown): string | undefined {
  const complaint = complaintOf(envelopeSchema, value)
  if (complaint !== undefined) return complaint
  const event = value as StoredEvent
  return isKnown(event) ? complaintOf(eventSchemas[event.type], event.data, 'data') : undefined
}
