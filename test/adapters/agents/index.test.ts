import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { agents } from '../../../src/adapters/agents/index.js'

const configOf = (kind, more = {}) => ({ name: 'worker', kind, allowedTools: [], doneOnExit: false, ...more })
const after = (words, flag) => words.filter((_, index) => words[index - 1] === flag)

test.each(['claude', 'codex'])('%s is given its model, and is missed when it is not installed', async (kind) => {
  expect(after(agents[kind].command(configOf(kind, { model: 'big' }), []), '--model')).toEqual(['big'])
  expect(await agents[kind].diagnose(configOf(kind, { command: ['not-installed'] }))).toMatch('is not on PATH')
})

test('Codex’s sandbox has the network only by a person’s choice, and `doctor` asks for one', () => {
  const outcomes = [undefined, true, false].map((network) => {
    const config = configOf('codex', { network })
    return [/network_access=(\w+)/.exec(agents.codex.command(config, []).join(' '))?.[1], agents.codex.caveat(config)]
  })
  expect(outcomes).toEqual([
    [undefined, expect.stringContaining('agents.worker.network')],
    ['true', undefined],
    ['false', undefined],
  ])
})

test('Claude Code may always report, and write the folders it is given', () => {
  const words = agents.claude.command(configOf('claude', { allowedTools: ['Bash(npm test)'] }), ['/a', '/b c'])
  expect(after(words, '--permission-mode')).toEqual(['auto'])
  expect(after(words, '--add-dir')).toEqual(['/a', '/b c'])
  expect(words.join('|')).toContain('--allowedTools|Bash(shiftledger report *)|Bash(npm test)|--')
})

test('a hook that cannot even start blocks the tool', () => {
  const [settings] = after(agents.claude.command(configOf('claude'), []), '--settings')
  const [{ command }] = JSON.parse(settings).hooks.PreToolUse[0].hooks
  expect(spawnSync('sh', ['-c', command.replace(process.execPath, '/uninstalled/node')]).status).toBe(2)
})

test.each([
  [undefined, 'workspace-write'],
  ['auto', 'workspace-write'],
  ['dontAsk', 'workspace-write'],
  ['bypassPermissions', 'workspace-write'],
  ['plan', 'read-only'],
  ['danger-full-access', 'danger-full-access'],
])('for Codex, the permissions %s mean the sandbox %s', (permissions, sandbox) => {
  expect(after(agents.codex.command(configOf('codex', { permissions }), []), '--sandbox')).toEqual([sandbox])
})

test('a command runs as written, and what it prints measures nothing', () => {
  expect(agents.command.command(configOf('command', { command: ['work', '-x'] }), ['/a'])).toEqual(['work', '-x'])
  const reader = agents.command.reader()
  expect([reader.read, reader.transcript().usage.tokens]).toEqual([undefined, null])
})
