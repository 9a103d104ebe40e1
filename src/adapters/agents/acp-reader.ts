import type { Usage } from '../../events/session.js'
import { limits } from '../../limits.js'
import { type AcpCall, scriptOf } from '../../rules/tools/acp.js'
import type { Mask, Transcript, TranscriptReader } from '../ports/agents.js'
import { type AcpEvent, acpEventSchema, updatedCall } from './acp-events.js'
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

interface Reading {
  told: Transcript
  mask: Mask
  /** Only the gist of each call's input is kept, as its title. */
  calls: Map<string, AcpCall & { failed: boolean }>
  /** The start of the latest message. It is masked whole, since a secret may span two chunks. */
  message: string
  isSpeaking: boolean
  /** What comes next is a new reply of the model's. */
  awaitsReply: boolean
  /** Of the whole session, with the runs that this one resumes. */
  costUsd: number | null
  fault?: Fault
}

function onReply(reading: Reading): void {
  if (reading.awaitsReply) reading.told.turns += 1
  reading.awaitsReply = false
}

function onChunk(reading: Reading, chunk: string): void {
  onReply(reading)
  const before = reading.isSpeaking ? reading.message : ''
  reading.message = excerpt(before + chunk, 4 * limits.outputChars)
  reading.isSpeaking = true
}

function gistOf(call: AcpCall, paths: string[]): string {
  if (call.kind === 'execute') return scriptOf(call)
  const { pattern, url, query } = call.input
  return (
    [pattern, url, query, paths.join(' ')].find((it): it is string => typeof it === 'string' && it !== '') ?? call.title
  )
}

function onCall(reading: Reading, event: AcpEvent<'tool_call' | 'tool_call_update' | 'permission'>): void {
  const { calls, told, mask } = reading
  const known = calls.get(event.toolCallId)
  if (!known) onReply(reading)
  reading.isSpeaking = false
  const call = updatedCall(known, event)
  const name = summary(mask(call.name))
  const title = summary(mask(gistOf(call, updatedCall(undefined, event).paths)))
  const hasEnded = event.status === 'completed' || event.status === 'failed'
  // The title of an ended call may tell of its result.
  const kept = known && hasEnded && known.title !== known.name ? known.title : title
  const failed = known?.failed || event.status === 'failed'
  remember(calls, event.toolCallId, { ...call, name, title: kept, input: {}, paths: [], failed })
  reading.awaitsReply ||= hasEnded
  if (!failed || known?.failed) return
  append(
    told.failures,
    `${toolOf({ ...call, name })}: ${summary(mask(event.content.map((it) => it?.content.text).join(' ')))}`,
  )
}

/** An agent that names no tool may begin a call with a whole sentence for its title. */
function toolOf({ name, kind }: AcpCall): string {
  return /^[\w.-]+$/.test(name) ? name : kind
}

function onRefusal({ calls, told, mask }: Reading, { toolCallId, reason }: AcpEvent<'refused'>): void {
  const call = calls.get(toolCallId)
  if (!call) return
  call.failed = true
  deny(told, toolOf(call), call.title)
  append(told.failures, `${toolOf(call)}: ${summary(mask(reason))}`)
}

function onTurnEnd(reading: Reading, { stopReason, usage }: AcpEvent<'turn_ended'>): void {
  const { told } = reading
  told.succeeded = stopReason === 'end_turn'
  if (!told.succeeded) append(told.failures, `It stopped: ${summary(stopReason)}`)
  reading.isSpeaking = false
  reading.awaitsReply = true
  if (!usage) return
  const { totalTokens, inputTokens, outputTokens, thoughtTokens, cachedReadTokens, cachedWriteTokens } = usage
  // Agents differ on whether their input and output include the other counts. Their totals all do.
  const all = totalTokens || inputTokens + outputTokens + thoughtTokens + cachedReadTokens + cachedWriteTokens
  if (all === 0) return
  const tokens = Math.max(0, all - cachedReadTokens)
  told.usage = {
    ...told.usage,
    tokens: (told.usage.tokens ?? 0) + tokens,
    inputTokens: (told.usage.inputTokens ?? 0) + Math.max(0, tokens - outputTokens - thoughtTokens),
    cacheReadTokens: (told.usage.cacheReadTokens ?? 0) + cachedReadTokens,
  }
}

function onError(reading: Reading, { message, fault }: AcpEvent<'error'>): void {
  const text = reading.mask(message)
  reading.told.succeeded = false
  reading.message = text
  append(reading.told.failures, summary(text))
  if (fault) reading.fault = { kind: fault === 'other' ? faultKind(text) : fault, text }
}

function transcriptOf({ told, mask, calls, message, costUsd, fault }: Reading, counted?: Usage): Transcript {
  const whole = {
    ...told,
    usage: { ...told.usage, costUsd: usedSince({ ...emptyTranscript().usage, costUsd }, counted).costUsd || null },
    toolCalls: [...calls.values()].map((call) => ({ tool: toolOf(call), input: call.title, failed: call.failed })),
    result: excerpt(mask(message), limits.outputChars) || null,
  }
  return withFault(whole, fault)
}

export function acpReader(mask: Mask = (text) => text, counted?: Usage): TranscriptReader {
  const told = emptyTranscript()
  const reading: Reading = {
    told,
    mask,
    calls: new Map(),
    message: '',
    isSpeaking: false,
    awaitsReply: true,
    costUsd: null,
  }
  return {
    read(line) {
      const event = parseLine(acpEventSchema, line)
      if (!event) return
      if ('title' in event) onCall(reading, event)
      if (event.type === 'agent_message_chunk') onChunk(reading, event.content.text)
      if (event.type === 'usage_update') reading.costUsd = Math.max(reading.costUsd ?? 0, event.cost.amount)
      if (event.type === 'resumable') told.session = sessionId.parse(event.session)
      if (event.type === 'refused') onRefusal(reading, event)
      if (event.type === 'turn_ended') onTurnEnd(reading, event)
      if (event.type === 'error') onError(reading, event)
    },
    transcript: () => transcriptOf(reading, counted),
  }
}
