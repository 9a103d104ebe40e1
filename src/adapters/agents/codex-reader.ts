import { limits } from '../../limits.js'
import { clipStart } from '../../projections/text.js'
import type { Mask, Transcript, TranscriptReader } from '../ports/agents.js'
import { codexEventSchema, type Item, type Totals, tokenCountSchema } from './codex-events.js'
import { followRollout } from './codex-rollout.js'
import { append, deny, emptyTranscript, excerpt, parseLine, remember, summary } from './transcript.js'
import { accountTrouble, troubleKind } from './trouble.js'

type Calls = Map<string, Transcript['toolCalls'][number]>

function toolInput(item: Item): string | undefined {
  if (item.type === 'command_execution') return item.command
  if (item.type === 'file_change') return item.changes.map((change) => change.path).join(', ')
  if (item.type === 'mcp_tool_call') return `${item.server} ${item.tool}`
  return item.type === 'web_search' ? item.query : undefined
}

function onItem(told: Transcript, calls: Calls, item: Item): void {
  if (item.type === 'agent_message') told.result = excerpt(item.text, limits.outputChars)
  const input = toolInput(item)
  if (input === undefined) return
  const call = { tool: item.type, input: summary(input), failed: ['failed', 'declined'].includes(item.status) }
  remember(calls, item.id, call)
  if (item.status === 'failed')
    append(told.failures, summary(`${call.input}: ${clipStart(item.aggregated_output, 200)}`))
  if (item.status === 'declined') deny(told, call.tool, call.input)
}

/** The figures are the thread's running totals, and the input includes what came from the cache. */
function onUsage({ usage }: Transcript, used: Totals): void {
  if (used.input_tokens + used.output_tokens === 0) return
  const tokens = Math.max(0, used.input_tokens - used.cached_input_tokens) + used.output_tokens
  usage.tokens = Math.max(usage.tokens ?? 0, tokens)
  usage.cacheReadTokens = Math.max(usage.cacheReadTokens ?? 0, used.cached_input_tokens)
}

function onError(told: Transcript, message: string): void {
  const said = summary(message)
  if (told.failures.at(-1) !== said) append(told.failures, said)
  const kind = troubleKind(said)
  told.trouble = kind ? accountTrouble(kind, said) : null
}

export function codexReader(mask?: Mask): TranscriptReader {
  const told = emptyTranscript()
  const calls: Calls = new Map()
  let readRollout: (() => Promise<void>) | undefined
  function onRolloutLine(line: string): void {
    const counted = parseLine(tokenCountSchema, line)
    if (counted) onUsage(told, counted.payload.info.total_token_usage)
  }
  return {
    consult: async () => readRollout?.(),
    read(line) {
      const event = parseLine(codexEventSchema, line, mask)
      if (event === undefined) return
      // Errors include reconnects, so any sign of progress shows that the account is fine after all.
      told.trouble = null
      if (event.type === 'thread.started') readRollout = followRollout(event.thread_id, onRolloutLine)
      if (event.type === 'turn.started') told.turns += 1
      if ('item' in event) onItem(told, calls, event.item)
      if (event.type === 'error') onError(told, event.message)
      if (event.type === 'turn.completed') {
        told.succeeded = true
        if (event.usage !== null) onUsage(told, event.usage)
      }
      if (event.type === 'turn.failed') {
        told.succeeded = false
        told.result = excerpt(event.error.message, limits.outputChars)
        onError(told, event.error.message)
      }
    },
    transcript: () => ({ ...told, usage: { ...told.usage }, toolCalls: [...calls.values()] }),
  }
}
