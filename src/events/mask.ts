import * as z from 'zod'
import { isVerbatim } from './verbatim.js'
import { eventSchemas, type NewEvent } from './vocabulary.js'

type Mask = (text: string) => string

/** The schema that says what this value is: the one inside an optional, or the member of a union that fits. */
function schemaFor(schema: z.core.$ZodType | undefined, value: unknown): z.core.$ZodType | undefined {
  if (!schema || isVerbatim(schema)) return schema
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable) return schemaFor(schema.unwrap(), value)
  if (!(schema instanceof z.ZodUnion)) return schema
  const member = schema.options.find((option) => z.validate(option, value))
  return schemaFor(member, value)
}

/** Masks every text in a value, but for its schema's enums, literals and `verbatim` parts. */
export function maskValue(declared: z.core.$ZodType | undefined, value: unknown, mask: Mask): unknown {
  const schema = schemaFor(declared, value)
  if (schema && (isVerbatim(schema) || schema instanceof z.ZodEnum || schema instanceof z.ZodLiteral)) return value
  if (typeof value === 'string') return mask(value)
  if (typeof value !== 'object' || value === null) return value
  const element = schema instanceof z.ZodArray ? schema.element : undefined
  if (Array.isArray(value)) return value.map((item) => maskValue(element, item, mask))
  const shape = schema instanceof z.ZodObject ? schema.shape : {}
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, maskValue(shape[key], field, mask)]))
}

/** A line of the ledger can never be taken back, so secrets are masked on the way in. */
export function maskEvent({ type, data }: NewEvent, mask: Mask): NewEvent {
  return { type, data: maskValue(eventSchemas[type], data, mask) } as NewEvent
}
