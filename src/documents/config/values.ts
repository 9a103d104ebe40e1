import * as z from 'zod'
import { booleanOf, wholeNumberOf } from '../numbers.js'
import { alternatives, quoted, spelled, suggestion } from '../spelling.js'
import { durationOf } from '../time.js'

// The YAML is read with every scalar as a string, so that `[sleep, 010]` stays as typed. These give them their types.
// A message reads on from the key's name.

function expecting(what: string) {
  return {
    error: ({ input }: { input?: unknown }) => {
      if (input === undefined) return `is missing. It must be ${what}.`
      const came = Array.isArray(input) ? 'a list' : 'a mapping'
      return `must be ${what}, not ${typeof input === 'string' ? quoted(input) : came}.`
    },
  }
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

const isBlank = (value: unknown) => value === null || value === '' || value === 'null'

/** A mapping with these keys only, in any spelling. A key left blank takes its default. */
export function section<Shape extends z.ZodRawShape>(shape: Shape) {
  const names = Object.keys(shape)
  const respell = (written: unknown, context: z.RefinementCtx) => {
    if (!isMapping(written)) return isBlank(written) ? {} : written
    const values = new Map<string, unknown>()
    for (const [key, value] of Object.entries(written)) {
      const name = spelled(key, names) ?? key
      if (values.has(name)) context.addIssue({ code: 'custom', path: [key], message: 'is set twice. Keep one.' })
      if (!isBlank(value) || !names.includes(name)) values.set(name, value)
    }
    return Object.fromEntries(values)
  }
  const unknownKey = z.custom(() => false, {
    error: ({ path }) => `is not a known key. ${suggestion(String(path?.at(-1)), names)}`,
  })
  const object = z.object(shape, expecting(`a mapping with ${alternatives(names)}`))
  return z.preprocess(respell, object.catchall(unknownKey) as unknown as typeof object)
}

export const named = <Value extends z.ZodType>(value: Value) =>
  z.record(z.string(), value, expecting('a mapping from names to settings'))

export const text = z.string(expecting('text'))

export function converted<Value>(what: string, convert: (text: string) => Value | undefined) {
  return z.string(expecting(what)).transform((input, context) => {
    const value = convert(input)
    if (value === undefined) context.addIssue({ code: 'custom', message: expecting(what).error({ input }) })
    return value ?? z.NEVER
  })
}

export const yesOrNo = converted('true or false', booleanOf)
export const count = converted('a whole number', wholeNumberOf)
export const duration = converted('a duration with its unit, such as 90s, 2m or 1h30m', durationOf)

export const choice = <const Name extends string>(names: readonly Name[]) =>
  converted(alternatives(names), (name) => spelled(name, names))

export const url = converted('an http:// or https:// address', (address) =>
  /^https?:\/\//i.test(address) && URL.canParse(address) ? address : undefined,
)

/** One item may stand without its brackets. */
export const list = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((written) => (Array.isArray(written) ? written : [written]), z.array(item))

export const command = z
  .array(z.string(expecting('text (quote an argument that holds ": " or starts with a bracket)')), {
    error: (issue) =>
      typeof issue.input === 'string'
        ? `must be a list of arguments, such as [npm, test], not the string ${quoted(issue.input)}. ` +
          'No shell splits it; for one, write [sh, -c, "…"].'
        : expecting('a list of arguments, such as [npm, test]').error(issue),
  })
  .refine(([program]) => Boolean(program), 'names no program. Write it like [npm, test].')
