import type { Usage } from '../../events/session.js'
import { limits, second } from '../../limits.js'
import type { Mask, Transcript, TranscriptReader } from '../ports/agents.js'
import { type ClaudeEvent, claudeEventSchema, type Tally } from './claude-events.js'
import { append, deny, emptyTranscript, excerpt, parseLine, remember, summary } from './transcript.js'
import { type Fault, faultKind, withFault } from './trouble.js'

interface Reading {
  told: Transcript
  /** What each recent message used: every content block repeats its message's id and usage. */
  messages: Map<string, Tally>
  calls: Map<string, Transcript['toolCalls'][number]>
  metered: Tally
  /** The result line's totals for the main agent, and for every model: only those include subagents. */
  final: Tally
  models: Tally
  /** The error that the session has not got past. */
  fault?: Fault
  resetsAt?: number
  asksFirst?: boolean
}

const none: Tally = { tokens: 0, input: 0, cacheReads: 0 }
/** By an assistant line's `error`, a result's HTTP status, or the reason for which Claude Code ended or would not start. */
const faults = new Map<string | number, Fault['kind']>([
  ['authentication_failed', 'login'],
  ['oauth_org_not_allowed', 'login'],
  ['cloud_credential_error', 'login'],
  ['account_on_hold', 'login'],
  ['verification_required', 'login'],
  ['org_signin_ended', 'login'],
  [401, 'login'],
  ['billing_error', 'no-credit'],
  ['model_not_found', 'unknown-model'],
  ['prompt_too_long', 'too-long'],
])
/** Claude Code takes `auto` even where the model or the account lacks it, and then asks about everything. */
const askingMode =
  'every edit and unlisted command (Claude Code ran in default mode, as it does where auto is not available)'

const combine =
  (how: (a: number, b: number) => number) =>
  (a: Tally, b: Tally): Tally => ({
    tokens: how(a.tokens, b.tokens),
    input: how(a.input, b.input),
    cacheReads: how(a.cacheReads, b.cacheReads),
  })
const sum = combine((a, b) => a + b)
const less = combine((a, b) => a - b)
const larger = combine(Math.max)

function describeInput(input: Record<string, unknown>): string {
  const telling = input.command ?? input.file_path ?? input.notebook_path ?? input.pattern ?? input.url
  return summary(typeof telling === 'string' ? telling : JSON.stringify(input))
}

function meter(reading: Reading, id: string, usage: Tally): void {
  const before = reading.messages.get(id) ?? none
  const now = larger(before, usage)
  remember(reading.messages, id, now)
  reading.metered = sum(reading.metered, less(now, before))
}

function faultOf({ resetsAt }: Reading, text: string, ...codes: (string | number)[]): Fault {
  const named = codes.map((code) => faults.get(code)).find(Boolean)
  return { kind: named ?? (resetsAt ? 'usage-limit' : faultKind(text)), text, resetsAt }
}

function onAssistant(reading: Reading, { message, parent_tool_use_id, error }: ClaudeEvent<'assistant'>): void {
  const { told } = reading
  const isMainAgent = parent_tool_use_id === ''
  if (isMainAgent && !reading.messages.has(message.id)) told.turns += 1
  meter(reading, message.id, message.usage)
  for (const block of message.content) {
    if (block?.type === 'text' && isMainAgent) told.result = excerpt(block.text, limits.outputChars)
    if (block?.type !== 'tool_use') continue
    remember(reading.calls, block.id, { tool: block.name, input: describeInput(block.input), failed: false })
  }
  reading.fault = isMainAgent && error ? faultOf(reading, told.result ?? error, error) : undefined
}

function onSystem(reading: Reading, { subtype, session_id, permissionMode, error }: ClaudeEvent<'system'>): void {
  if (subtype === 'init' && session_id) reading.told.session = session_id
  if (subtype === 'init' && permissionMode === 'default') reading.asksFirst = true
  if (subtype === 'api_retry') reading.fault = faultOf(reading, `Claude Code was retrying a request (${error})`, error)
}

function onToolResults(reading: Reading, { message }: ClaudeEvent<'user'>): void {
  for (const block of message.content) {
    if (block?.type !== 'tool_result' || !block.is_error) continue
    const call = reading.calls.get(block.tool_use_id)
    if (call !== undefined) remember(reading.calls, block.tool_use_id, { ...call, failed: true })
    append(reading.told.failures, `${call?.tool ?? 'A tool'}: ${summary(block.content)}`)
  }
}

/** Any other failure, such as a crash or a failed resume, is the session's own, and its text may be on any subject. */
function faultIn(reading: Reading, event: ClaudeEvent<'result'>, text: string): Fault | undefined {
  const { api_error_status: status, startup_failure_reason: refusal, terminal_reason: reason } = event
  if (refusal.startsWith('resume_')) return undefined
  if (reading.fault) return { ...reading.fault, text: text || reading.fault.text }
  const isFault = status > 0 || refusal !== '' || reason === 'api_error' || faults.has(reason)
  return isFault ? faultOf(reading, text || refusal, status, refusal, reason) : undefined
}

function onResult(reading: Reading, event: ClaudeEvent<'result'>): void {
  const { told } = reading
  // A crash may zero both.
  reading.final = larger(reading.final, event.usage)
  reading.models = larger(reading.models, Object.values(event.modelUsage).reduce(sum, none))
  told.usage.costUsd = event.total_cost_usd || told.usage.costUsd
  told.turns = Math.max(told.turns, event.num_turns)
  for (const denial of event.permission_denials) deny(told, denial.tool_name, describeInput(denial.tool_input))

  const text = excerpt(event.result || event.errors.join('\n'), limits.outputChars)
  told.result = text || told.result
  // A refused login or a spent quota has the subtype "success" too.
  told.succeeded = !event.is_error && event.subtype === 'success'
  if (!told.succeeded) append(told.failures, summary(text || event.subtype))
  reading.fault = told.succeeded ? undefined : faultIn(reading, event, text)
}

/**
 * A resumed session's totals include its earlier runs only if Claude Code could save them, which is told by their size.
 * What its messages used is always this run's alone.
 */
function usageOf({ told: { usage }, metered, final, models }: Reading, counted: Usage | undefined): Usage {
  const own = larger(metered, final)
  const earlier = {
    tokens: counted?.tokens ?? 0,
    input: counted?.inputTokens ?? 0,
    cacheReads: counted?.cacheReadTokens ?? 0,
  }
  const isCumulative = earlier.tokens > 0 && models.tokens - own.tokens >= earlier.tokens / 2
  const { tokens, input, cacheReads } = larger(own, isCumulative ? less(models, earlier) : models)
  const costUsd = usage.costUsd && Math.max(0, usage.costUsd - ((isCumulative && counted?.costUsd) || 0))
  if (tokens + cacheReads === 0) return { ...usage, costUsd }
  return { tokens, cacheReadTokens: cacheReads, costUsd, inputTokens: Math.min(input, tokens) }
}

function transcriptOf(reading: Reading, counted: Usage | undefined): Transcript {
  const { told, calls, fault, asksFirst } = reading
  const whole = {
    ...told,
    usage: usageOf(reading, counted),
    denials: asksFirst && told.denials.length > 0 ? [askingMode, ...told.denials] : told.denials,
    toolCalls: [...calls.values()],
  }
  return withFault(whole, fault)
}

export function claudeReader(mask?: Mask, counted?: Usage): TranscriptReader {
  const reading: Reading = {
    told: emptyTranscript(),
    messages: new Map(),
    calls: new Map(),
    metered: none,
    final: none,
    models: none,
  }
  return {
    read(line) {
      const event = parseLine(claudeEventSchema, line, mask)
      if (event?.type === 'system') onSystem(reading, event)
      if (event?.type === 'assistant') onAssistant(reading, event)
      if (event?.type === 'user') onToolResults(reading, event)
      if (event?.type === 'result') onResult(reading, event)
      if (event?.type === 'rate_limit_event') {
        const { status, resetsAt } = event.rate_limit_info
        reading.resetsAt = status === 'rejected' && resetsAt > 0 ? resetsAt * second : undefined
      }
    },
    transcript: () => transcriptOf(reading, counted),
  }
}
