import * as z from 'zod'

const marked = z.registry<{ verbatim: true }>()

/**
 * Says that a value is stored as it is, where any other text has its secrets masked. That is for what is acted on
 * (ids, paths, commits, the person's own briefs and tasks) or compared with the state, which masking would break.
 */
export function verbatim<Schema extends z.ZodType>(schema: Schema): Schema {
  const copy = schema.clone()
  marked.add(copy as z.ZodType, { verbatim: true })
  return copy
}

export function isVerbatim(schema: z.core.$ZodType): boolean {
  return marked.get(schema) !== undefined
}

/** An id, a name, a path or a commit. */
export const identifier = verbatim(z.string())
