import type { Usage } from '../../events/session.js'
import { limits } from '../../limits.js'
import { clipStart } from '../../text/printable.js'
import type { Mask, Transcript, TranscriptReader } from '../ports/agents.js'
import { codexEventSchema, type Item, rolloutSchema, type Totals } from './codex-events.js'
import { followRollouts } from './codex-rollout.js'
import {
  append,
  deny,
  emptyTranscript,
  excerpt,
  parseLine,
  remember,
  sessionId,
  summary,
  usedSince,
} from './transcript.js'
import { type Fault, faultKind, withFault } from './trouble.js'

type Calls = Map<string, Transcript['toolCalls'][number]>

const refusedByHook = /^(?:Script error:\n)?[\w ]+ blocked by PreToolUse hook: (?:shiftledger: )?(.+)/

function toolInput(item: Item): string | undefined {
  if (item.type === 'command_execution') return item.command
  if (item.type === 'file_change') return item.changes.map((change) => change.path).join(', ')
  if (item.type === 'mcp_tool_call') return `${item.server} ${item.tool}`
  if (item.type === 'collab_tool_call') return item.tool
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

/** The input includes what came from the cache. */
function usageOf(threads: Totals[]): Transcript['usage'] {
  const total = (key: keyof Totals): number => threads.reduce((sum, used) => sum + used[key], 0)
  const [input, cached, output] = [total('input_tokens'), total('cached_input_tokens'), total('output_tokens')]
  if (input + output === 0) return emptyTranscript().usage
  const inputTokens = Math.max(0, input - cached)
  return { tokens: inputTokens + output, cacheReadTokens: cached, costUsd: null, inputTokens }
}

function onError(told: Transcript, message: string): Fault {
  const text = summary(message)
  if (told.failures.at(-1) !== text) append(told.failures, text)
  return { kind: faultKind(text), text }
}

export function codexReader(mask?: Mask, counted?: Usage, stateFolder?: string): TranscriptReader {
  const told = emptyTranscript()
  const calls: Calls = new Map()
  /** The running totals of the session's own thread, and of each subagent's. */
  const threads = new Map<string, Totals>()
  let root = ''
  let fault: Fault | undefined
  let readRollouts: (() => Promise<void>) | undefined
  function count(thread: string, used: Totals | null | undefined): void {
    if (used && used.input_tokens >= (threads.get(thread)?.input_tokens ?? 0)) threads.set(thread, used)
  }
  function onRolloutLine(thread: string, line: string): void {
    const payload = parseLine(rolloutSchema, line, mask)?.payload
    if (payload?.type === 'token_count') count(thread, payload.info.total_token_usage)
    const reason = payload && 'output' in payload && refusedByHook.exec(payload.output)?.[1]
    // The files of a resumed thread begin with its earlier runs.
    if (reason && (usageOf([...threads.values()]).tokens ?? 0) >= (counted?.tokens ?? 0))
      deny(told, 'A call', summary(reason))
  }
  return {
    consult: async () => readRollouts?.(),
    read(line) {
      const event = parseLine(codexEventSchema, line, mask)
      if (event === undefined) return
      // Errors include reconnects, so any sign of progress shows that the account is fine after all.
      fault = undefined
      if (event.type === 'thread.started') {
        root = event.thread_id
        told.session = sessionId.parse(root)
        readRollouts = followRollouts(root, onRolloutLine, stateFolder)
      }
      if (event.type === 'turn.started') told.turns += 1
      if ('item' in event) onItem(told, calls, event.item)
      if (event.type === 'error') fault = onError(told, event.message)
      if (event.type === 'turn.completed') {
        told.succeeded = true
        count(root, event.usage)
      }
      if (event.type === 'turn.failed') {
        told.succeeded = false
        told.result = excerpt(event.error.message, limits.outputChars)
        fault = onError(told, event.error.message)
      }
    },
    transcript: () =>
      withFault(
        { ...told, usage: usedSince(usageOf([...threads.values()]), counted), toolCalls: [...calls.values()] },
        fault,
      ),
  }
}
