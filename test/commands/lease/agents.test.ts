// tests safeguards: prices
import { describe, expect, test } from 'vitest'
import { kinds } from '../../../src/adapters/kinds.js'
import { agentFor } from '../../../src/commands/lease/agents.js'
import { parseConfig } from '../../../src/documents/config.js'

const cast = (agents, role, workerBackend = null) =>
  agentFor(parseConfig(`agents: { ${agents} }`, 'a.yaml', kinds), { workerBackend, workerMode: null }, role)

test.each([
  ['witness: { kind: codex, permissions: read-only }', 'witness', 'mute-agent'],
  ['reviewer: { kind: codex, permissions: read-only }', 'review', 'mute-agent'],
  ['worker: { kind: claude, permissions: plan }', 'work', 'mute-agent'],
  ['worker: { kind: claude, permissions: bypassPermissions }', 'work', 'unguarded-agent'],
])('%s is refused before it costs a session', (agents, role, code) => {
  expect(cast(agents, role)).toMatchObject({ code })
})

test('a brief may name a kind that is not configured, unless it needs a command', () => {
  expect(cast('', 'work', 'codex')).toMatchObject({ name: 'codex', kind: 'codex' })
  expect(cast('', 'work', 'command')).toMatchObject({ code: 'no-agent' })
})

describe('under a cost-budget', () => {
  const budgeted = (agents, role = 'work') =>
    agentFor(parseConfig(`agents: { ${agents} }`, 'a.yaml', kinds), { workerMode: null, costBudget: 20 }, role)

  test.each([
    ['worker: { kind: codex }', 'work', 'worker'],
    ['worker: { kind: claude }, witness: { command: [judge] }', 'witness', 'witness'],
    ['worker: { kind: claude }, reviewer: { kind: codex }', 'review', 'reviewer'],
  ])('%s is refused, with the mend', (agents, role, name) => {
    expect(budgeted(agents, role)).toEqual({
      code: 'unknown-cost',
      reason: expect.stringMatching(`add \`prices: .* to agents.${name} in`),
    })
  })

  test('an agent is held to its prices, and Claude Code needs none', () => {
    const prices = 'prices: { input: $1.25, output: 10, cache-read: .125 }'
    for (const kind of ['claude', 'codex'])
      expect(budgeted(`worker: { kind: ${kind}, ${prices} }`).prices).toEqual({
        input: 1.25,
        output: 10,
        cacheRead: 0.125,
      })
    expect(budgeted('worker: { kind: claude }').prices.output).toBeGreaterThan(0)
    expect(cast('worker: { kind: claude }', 'work').prices).toBeUndefined()
  })
})
