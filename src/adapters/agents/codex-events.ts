import * as z from 'zod'
import { count, text } from './fields.js'

const usageSchema = z.object({ input_tokens: count, cached_input_tokens: count, output_tokens: count })
const itemSchema = z.object({
  id: text,
  type: text,
  status: text,
  text,
  command: text,
  aggregated_output: text,
  changes: z.array(z.object({ path: text })).catch([]),
  server: text,
  tool: text,
  query: text,
})

/** The lines of `exec --json` that a transcript needs. */
export const codexEventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string().min(1) }),
  z.object({ type: z.literal('turn.started') }),
  z.object({ type: z.literal('turn.completed'), usage: usageSchema.nullable().catch(null) }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: text }) }),
  z.object({ type: z.literal('error'), message: text }),
  z.object({ type: z.enum(['item.started', 'item.completed']), item: itemSchema }),
])

/** The one line of a session file that matters here. The output has these totals only at the end. */
export const tokenCountSchema = z.object({
  payload: z.object({ type: z.literal('token_count'), info: z.object({ total_token_usage: usageSchema }) }),
})

export type Item = z.infer<typeof itemSchema>
export type Totals = z.infer<typeof usageSchema>
