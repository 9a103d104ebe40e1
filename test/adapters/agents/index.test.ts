import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { agents } from '../../../src/adapters/agents/index.js'
import { run } from '../../../src/adapters/run.js'
import { minute } from '../../../src/limits.js'
import { scratch } from '../../support/scratch.js'
import { agentStandIn } from '../../support/stand-ins/install.js'

const configOf = (kind, more = {}) => ({ name: 'worker', kind, allowedTools: [], doneOnExit: false, ...more })
const after = (words, flag) => words.filter((_, index) => words[index - 1] === flag)

async function session(kind, script, more = {}) {
  const { command } = agentStandIn(kind, script)
  const cwd = scratch()
  const { stdout } = await run(agents[kind].command(configOf(kind, { command, ...more }), [cwd]), { cwd, input: 'Go.' })
  const reader = agents[kind].reader()
  for (const line of stdout.split('\n')) reader.read(line)
  return { ...reader.transcript(), cwd }
}

describe.each(['claude', 'codex'])('%s', (kind) => {
  test('works, and its transcript tells how', async () => {
    const steps = [
      { tokens: 700 },
      { write: 'fix.txt', text: 'fixed' },
      { sh: 'echo broken; false' },
      { denied: 'rm -r build' },
      { tokens: 300 },
      { say: 'Fixed the rate limit on /login.' },
    ]
    const told = await session(kind, { sessions: { '*': [steps] } }, { model: 'big', effort: 'high' })
    expect(readFileSync(join(told.cwd, 'fix.txt'), 'utf8')).toBe('fixed')
    expect(told).toMatchObject({
      usage: { tokens: 1000, costUsd: null },
      toolCalls: [
        { input: join(told.cwd, 'fix.txt'), failed: false },
        { input: 'echo broken; false', failed: true },
        { input: 'rm -r build', failed: true },
      ],
      failures: expect.arrayContaining([expect.stringMatching(/: broken$/)]),
      denials: [expect.stringMatching(/: rm -r build$/)],
      result: 'Fixed the rate limit on /login.',
      succeeded: true,
      trouble: null,
    })
  })

  test('a usage limit comes with its reset time', async () => {
    const before = Date.now()
    const { trouble, succeeded } = await session(kind, { sessions: { '*': [[{ usageLimitMinutes: 40 }]] } })
    expect([trouble.kind, succeeded]).toEqual(['usage-limit', false])
    expect(Date.parse(trouble.until)).toBeGreaterThanOrEqual(before + 40 * minute)
    expect(Date.parse(trouble.until)).toBeLessThan(Date.now() + 41 * minute)
  })

  test('an expired login is trouble with the account, and measures nothing', async () => {
    expect(await session(kind, { loggedOut: true })).toMatchObject({
      trouble: { kind: 'login', until: null },
      usage: { tokens: null, cacheReadTokens: null, costUsd: null },
    })
  })

  test('is diagnosed without a session', async () => {
    const { command, rescript, calls } = agentStandIn(kind)
    const diagnose = (more) => agents[kind].diagnose(configOf(kind, more))
    expect(await diagnose({ command })).toBeUndefined()
    rescript({ loggedOut: true })
    expect(await diagnose({ command })).toMatch(/is not logged in .* Run `.*login`/)
    expect(await diagnose({ command: ['not-installed'] })).toMatch('is not on PATH')
    expect(calls()).toEqual([])
  })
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
