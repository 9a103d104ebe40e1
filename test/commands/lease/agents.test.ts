import { expect, test } from 'vitest'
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
