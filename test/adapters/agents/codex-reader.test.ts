import { expect, test } from 'vitest'
import { codexReader } from '../../../src/adapters/agents/codex-reader.js'

function read(...events) {
  const reader = codexReader()
  for (const event of events) reader.read(JSON.stringify(event))
  return reader.transcript()
}

const completed = (input_tokens, cached_input_tokens, output_tokens) => ({
  type: 'turn.completed',
  usage: { input_tokens, cached_input_tokens, output_tokens },
})

test('running totals are not added up, and cached input is counted apart', () => {
  expect(read(completed(100, 40, 5), completed(300, 200, 20)).usage).toEqual({
    tokens: 120,
    inputTokens: 100,
    cacheReadTokens: 200,
    costUsd: null,
  })
})

test('a reconnect that succeeded is no trouble', () => {
  const reconnect = { type: 'error', message: 'Reconnecting... 1/5 (429 Too Many Requests)' }
  expect(read(reconnect, completed(1, 0, 1))).toMatchObject({ trouble: null, succeeded: true })
})

test('a session that is ended while it reconnects was in an outage', () => {
  expect(read({ type: 'error', message: 'Reconnecting... waiting for network' }).trouble.kind).toBe('outage')
})
