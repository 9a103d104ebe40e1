import * as z from 'zod'
import { count, text } from './transcript.js'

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

const toolOutput = z.union([z.string(), z.array(z.object({ text })).transform((parts) => parts.at(-1)?.text ?? '')])

/** What only a session file has: the totals before the end, and the calls that a hook refused. */
export const rolloutSchema = z.object({
  payload: z.discriminatedUnion('type', [
    z.object({ type: z.literal('token_count'), info: z.object({ total_token_usage: usageSchema }) }),
    z.object({ type: z.enum(['function_call_output', 'custom_tool_call_output']), output: toolOutput }),
  ]),
})

/** A report of `codex doctor --json` that found what a session needs to authenticate. */
export const credentialsSchema = z.object({
  checks: z.object({ 'auth.credentials': z.object({ status: z.enum(['ok', 'warning']) }) }),
})

export type Item = z.infer<typeof itemSchema>
export type Totals = z.infer<typeof usageSchema>
