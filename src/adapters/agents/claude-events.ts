import * as z from 'zod'
import { count, sessionId, text } from './transcript.js'

const usage = z
  .object({
    input_tokens: count,
    output_tokens: count,
    cache_creation_input_tokens: count,
    cache_read_input_tokens: count,
  })
  .transform((used) => ({
    tokens: used.input_tokens + used.cache_creation_input_tokens + used.output_tokens,
    input: used.input_tokens + used.cache_creation_input_tokens,
    cacheReads: used.cache_read_input_tokens,
  }))
  .catch({ tokens: 0, input: 0, cacheReads: 0 })

const modelUsage = z
  .object({ inputTokens: count, outputTokens: count, cacheCreationInputTokens: count, cacheReadInputTokens: count })
  .transform((used) => ({
    tokens: used.inputTokens + used.cacheCreationInputTokens + used.outputTokens,
    input: used.inputTokens + used.cacheCreationInputTokens,
    cacheReads: used.cacheReadInputTokens,
  }))

const toolInput = z.record(z.string(), z.unknown()).catch({})
const toolOutput = z
  .union([z.string(), z.array(z.object({ text })).transform((parts) => parts.map((part) => part.text).join(' '))])
  .catch('')

const block = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text }),
  z.object({ type: z.literal('tool_use'), id: text, name: text, input: toolInput }),
  z.object({
    type: z.literal('tool_result'),
    tool_use_id: text,
    is_error: z.boolean().catch(false),
    content: toolOutput,
  }),
])
const content = z.array(block.nullable().catch(null)).catch([])

/** The lines of `--output-format stream-json` that a transcript needs. */
export const claudeEventSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('assistant'),
    message: z.object({ id: text, content, usage }),
    parent_tool_use_id: text,
    error: text,
  }),
  z.object({ type: z.literal('system'), subtype: text, session_id: sessionId, permissionMode: text, error: text }),
  z.object({ type: z.literal('user'), message: z.object({ content }) }),
  z.object({ type: z.literal('rate_limit_event'), rate_limit_info: z.object({ status: text, resetsAt: count }) }),
  z.object({
    type: z.literal('result'),
    subtype: text,
    is_error: z.boolean().catch(false),
    result: text,
    errors: z.array(text).catch([]),
    api_error_status: count,
    startup_failure_reason: text,
    terminal_reason: text,
    num_turns: count,
    total_cost_usd: z.number().nonnegative().catch(0),
    permission_denials: z
      .array(z.object({ tool_name: text, tool_input: toolInput, auto_mode_unchecked: text }))
      .catch([]),
    usage,
    modelUsage: z.record(z.string(), modelUsage).catch({}),
  }),
])

export type ClaudeEvent<Type> = Extract<z.infer<typeof claudeEventSchema>, { type: Type }>
export type Tally = z.infer<typeof usage>
