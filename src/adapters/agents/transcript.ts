import * as z from 'zod'
import type { Usage } from '../../events/session.js'
import { limits } from '../../limits.js'
import { clip, oneLine } from '../../text/printable.js'
import type { Mask, Transcript } from '../ports/agents.js'

// In an agent's output, a field that is missing or odd must not cost the rest of its line.
export const count = z.int().nonnegative().catch(0)
export const text = z.string().catch('')
/** It becomes an argument, so it must not look like a flag. */
export const sessionId = z
  .string()
  .regex(/^\w[\w-]{0,127}$/)
  .optional()
  .catch(undefined)

const summaryChars = 300

export function emptyTranscript(): Transcript {
  return {
    usage: { tokens: null, cacheReadTokens: null, costUsd: null },
    turns: 0,
    toolCalls: [],
    failures: [],
    denials: [],
    result: null,
    succeeded: null,
    trouble: null,
  }
}

/** What a resumed session has added, from totals that include its earlier runs. */
export function usedSince(total: Usage, counted: Usage | undefined): Usage {
  if (!counted) return total
  const added = (key: keyof Usage): number => Math.max(0, (total[key] ?? 0) - (counted[key] ?? 0))
  const [tokens, cacheReadTokens] = [added('tokens'), added('cacheReadTokens')]
  if (tokens + cacheReadTokens === 0 && total.tokens !== null) return emptyTranscript().usage
  const costUsd = total.costUsd === null ? null : added('costUsd')
  if (total.tokens === null) return { ...total, costUsd }
  return { tokens, cacheReadTokens, costUsd, inputTokens: Math.min(tokens, added('inputTokens')) }
}

/** A line as one of the events that the schema knows; undefined for any other line. */
export function parseLine<Event>(schema: z.ZodType<Event>, line: string, mask?: Mask): Event | undefined {
  if (!line.startsWith('{')) return undefined
  try {
    return schema.safeParse(
      JSON.parse(line, mask && ((_key, value) => (typeof value === 'string' ? mask(value) : value))),
    ).data
  } catch {
    return undefined
  }
}

/** The start of a text. It is copied, since a slice would keep the whole of a long line in memory. */
export function excerpt(text: string, chars: number): string {
  return Buffer.from(clip(text, chars)).toString()
}

export function summary(text: string): string {
  return clip(oneLine(excerpt(text, 4 * summaryChars)), summaryChars)
}

/** Sets an entry, and forgets the oldest once there are more than a transcript keeps. */
export function remember<Value>(entries: Map<string, Value>, key: string, value: Value): void {
  entries.set(key, value)
  const [oldest = key] = entries.keys()
  if (entries.size > limits.transcriptEntries) entries.delete(oldest)
}

export function append<Value>(entries: Value[], value: Value): void {
  if (entries.push(value) > limits.transcriptEntries) entries.shift()
}

export function deny({ denials }: Transcript, tool: string, input: string): void {
  const denial = `${tool}: ${input}`
  if (denials.length < limits.denials && !denials.includes(denial)) denials.push(denial)
}
