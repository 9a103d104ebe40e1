import { expect, test } from 'vitest'
import { claudeReader } from '../../../src/adapters/agents/claude-reader.js'
import { limits } from '../../../src/limits.js'

function read(...events) {
  const reader = claudeReader()
  for (const event of events) reader.read(typeof event === 'string' ? event : JSON.stringify(event))
  return reader.transcript()
}

const usage = { input_tokens: 10, cache_creation_input_tokens: 200, cache_read_input_tokens: 5000, output_tokens: 1 }
const said = (id, more = {}, content = [{ type: 'text', text: id }]) => ({
  type: 'assistant',
  message: { id, usage, content },
  parent_tool_use_id: null,
  ...more,
})
const result = (more = {}) => ({ type: 'result', subtype: 'success', is_error: false, ...more })
const rejected = { type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt: 1 } }

test('usage that is repeated per block counts once while the session runs, with subagents between', () => {
  expect(read(said('a'), said('sub', { parent_tool_use_id: 't' }), said('a'))).toMatchObject({
    usage: { tokens: 422, cacheReadTokens: 10_000, costUsd: null },
    turns: 1,
    result: 'a',
    succeeded: null,
  })
})

test('the final totals are those of every model', () => {
  const model = { inputTokens: 10, outputTokens: 90, cacheCreationInputTokens: 200, cacheReadInputTokens: 5000 }
  const ending = result({ usage, modelUsage: { big: model, small: model }, total_cost_usd: 0.25 })
  expect(read(said('a'), ending).usage).toEqual({
    tokens: 600,
    cacheReadTokens: 10_000,
    costUsd: 0.25,
    inputTokens: 420,
  })
})

test('a crash that zeroes the totals lowers nothing', () => {
  const crash = result({ subtype: 'error_during_execution', errors: ['boom'], modelUsage: {}, total_cost_usd: 0 })
  expect(read(said('a'), crash)).toMatchObject({
    usage: { tokens: 211, cacheReadTokens: 5000, costUsd: null },
    succeeded: false,
    failures: ['boom'],
    trouble: null,
  })
})

test('a limit that the session got past is no trouble', () => {
  expect(read(rejected, said('a', { error: 'rate_limit' }), result()).trouble).toBeNull()
  expect(read(rejected, said('a', { error: 'rate_limit' }), said('b')).trouble).toBeNull()
})

test.each([
  [{ terminal_reason: 'api_error', result: 'OAuth session expired' }, 'login'],
  [{ api_error_status: 429, result: "You're out of extra usage" }, 'usage-limit'],
  [{ startup_failure_reason: 'added_next_year' }, 'outage'],
  [{ subtype: 'error_max_turns' }, undefined],
  [{ subtype: 'error_during_execution', startup_failure_reason: 'org_signin_ended' }, 'login'],
  [{ result: 'I added the page for /login.' }, undefined],
])('a failure with %j is trouble of the kind %s', (more, kind) => {
  expect(read(result({ is_error: true, ...more })).trouble?.kind).toBe(kind)
})

test('a session that is ended while it retries was in an outage', () => {
  const retry = { type: 'system', subtype: 'api_retry', error: 'server_error' }
  expect([read(retry).trouble.kind, read(retry, said('a')).trouble]).toEqual(['outage', null])
})

test('an account that is on hold needs a person, whatever the wording', () => {
  expect(read(said('a', { error: 'account_on_hold' }), result({ is_error: true })).trouble?.kind).toBe('login')
})

test('lines of any other shape are ignored', () => {
  const odd = ['', 'Warning: x', '{', 'null', { type: 'assistant' }, { type: 'user', message: 7 }, { type: 'new' }]
  expect(read(...odd)).toEqual(read())
})

test('a session of any length leaves a bounded transcript and exact totals', () => {
  const count = limits.transcriptEntries + 5
  const call = (n) => said(`m${n}`, {}, [{ type: 'tool_use', id: `t${n}`, name: 'Bash', input: { command: `${n}` } }])
  const told = read(...Array.from({ length: count }, (_, n) => call(n)))
  expect([told.toolCalls.length, told.toolCalls[0].input, told.usage.tokens]).toEqual([count - 5, '5', count * 211])
})

test.each([
  ['default', [expect.stringContaining('auto is not available'), 'Edit: a.txt']],
  ['auto', ['Edit: a.txt']],
])('denials in %s mode are %j', (permissionMode, denials) => {
  const permission_denials = [{ tool_name: 'Edit', tool_input: { file_path: 'a.txt' } }]
  const init = { type: 'system', subtype: 'init', permissionMode }
  expect(read(init, result({ permission_denials })).denials).toEqual(denials)
})

test.each([
  ['include its earlier run, as after an exit or SIGTERM', 1300, 0.75],
  ['lack it, as after SIGKILL', 300, 0.25],
])('a resumed session whose totals %s is counted once', (_how, tokens, cost) => {
  const reader = claudeReader(undefined, { tokens: 1000, inputTokens: 1000, cacheReadTokens: 0, costUsd: 0.5 })
  const model = { inputTokens: tokens - 90, outputTokens: 90, cacheReadInputTokens: 5000 }
  for (const event of [said('a'), result({ usage, modelUsage: { model }, total_cost_usd: cost })])
    reader.read(JSON.stringify(event))
  expect(reader.transcript().usage).toEqual({ tokens: 300, inputTokens: 210, cacheReadTokens: 5000, costUsd: 0.25 })
})

test('a session id that could be taken for a flag is not kept', () => {
  const idOf = (session_id) => read({ type: 'system', subtype: 'init', session_id }).session
  expect([idOf('1f-2e'), idOf('--continue')]).toEqual(['1f-2e', undefined])
})
