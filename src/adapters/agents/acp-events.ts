// What `shiftledger acp` prints, one to a line: the agent's own updates, and what the client saw or did between them.
import * as z from 'zod'
import type { AcpCall } from '../../rules/tools/acp.js'
import { count, text } from './transcript.js'

const items = <Item extends z.ZodType>(item: Item) => z.array(item.optional().catch(undefined)).catch([])

export const callSchema = z.object({
  toolCallId: z.string(),
  kind: text,
  name: text,
  title: text,
  status: text,
  rawInput: z.record(z.string(), z.unknown()).catch({}),
  locations: items(z.object({ path: text })),
  content: items(z.object({ path: text, content: z.object({ text }).catch({ text: '' }) })),
})

/** An update holds only what has changed. A request for permission may give `other` for a call of a known kind. */
export function updatedCall(known: AcpCall | undefined, update: z.infer<typeof callSchema>): AcpCall {
  const paths = [...update.locations, ...update.content].flatMap((item) => item?.path || [])
  return {
    kind: (update.kind !== 'other' && update.kind) || known?.kind || 'other',
    name: update.name || known?.name || update.title,
    title: update.title || known?.title || '',
    input: { ...known?.input, ...update.rawInput },
    paths: [...new Set([...(known?.paths ?? []), ...paths])],
  }
}

const usageSchema = z.object({
  totalTokens: count,
  inputTokens: count,
  outputTokens: count,
  thoughtTokens: count,
  cachedReadTokens: count,
  cachedWriteTokens: count,
})

export const acpEventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('agent_message_chunk'), content: z.object({ text }) }),
  callSchema.extend({ type: z.enum(['tool_call', 'tool_call_update', 'permission']) }),
  z.object({
    type: z.literal('usage_update'),
    cost: z.object({ amount: z.number().nonnegative(), currency: z.literal('USD') }),
  }),
  z.object({ type: z.literal('resumable'), session: z.string() }),
  z.object({ type: z.literal('refused'), toolCallId: z.string(), reason: text }),
  z.object({ type: z.literal('turn_ended'), stopReason: text, usage: usageSchema.optional().catch(undefined) }),
  /** `fault` is set where the protocol itself says what the error is. Without one, the agent had no part in it. */
  z.object({ type: z.literal('error'), message: text, fault: z.enum(['login', 'unknown-model', 'other']).optional() }),
])

export type AcpEvent<Type = string> = z.infer<typeof acpEventSchema> & { type: Type }
