import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { execa } from 'execa'
import { describe, expect, test } from 'vitest'
import { acp } from '../../../src/adapters/agents/acp.js'
import { secretMasker } from '../../../src/adapters/secrets.js'
import { scratch } from '../../support/scratch.js'

const standIn = fileURLToPath(new URL('../../support/stand-ins/acp-agent.js', import.meta.url))
const configOf = (manner, more = {}) => ({
  name: 'worker',
  command: ['node', standIn, manner],
  allowedTools: [],
  ...more,
})

function transcriptOf(lines, counted?) {
  const reader = acp.reader(secretMasker({}), counted)
  for (const line of lines) reader.read(typeof line === 'string' ? line : JSON.stringify(line))
  return reader.transcript()
}

function start(config, session?) {
  const [program, ...args] = acp.command(config, [], session)
  const cwd = scratch()
  return execa(program, args, {
    cwd,
    input: 'Go.',
    env: { SHIFTLEDGER_DONE: join(cwd, 'done') },
    reject: false,
    lines: true,
  })
}

describe('the client', () => {
  test('loads a session without showing its past again, and counts only the new cost', async () => {
    const { stdout, exitCode } = await start(configOf('works'), 'one')

    expect(exitCode).toBe(0)
    expect(transcriptOf(stdout, { tokens: 500, cacheReadTokens: 0, costUsd: 0.125 })).toMatchObject({
      toolCalls: [{ tool: 'edit', input: 'made.txt', failed: false }],
      usage: { tokens: 100, inputTokens: 80, cacheReadTokens: 1000, costUsd: 0.125 },
      result: 'Done, with allow_once',
      succeeded: true,
      session: 'one',
    })
  })

  test.each([
    ['logged-out', {}, undefined, { trouble: { kind: 'login', unserved: true } }],
    [
      'works',
      { model: 'big' },
      undefined,
      { trouble: { cause: 'unknown-model' }, result: expect.stringContaining('in its command') },
    ],
    ['crashes', {}, undefined, { trouble: null, result: expect.stringContaining('ended with 3: Out of memory') }],
    [
      'works',
      {},
      'gone',
      { trouble: null, usage: { tokens: null }, result: expect.stringContaining('not be resumed') },
    ],
  ])('tells an agent’s trouble from a session’s failure: %s %j %s', async (manner, more, session, expected) => {
    const { stdout, exitCode } = await start(configOf(manner, more), session)

    expect(exitCode).toBe(1)
    expect(transcriptOf(stdout)).toMatchObject(expected)
  })

  test('cancels the turn when it is told to end, and keeps its usage', async () => {
    const client = start(configOf('hangs'))
    client.stdout.on('data', (chunk) => String(chunk).includes('Thinking') && client.kill())

    expect(transcriptOf((await client).stdout)).toMatchObject({
      failures: ['It stopped: cancelled'],
      usage: { tokens: 100 },
      trouble: null,
    })
  })

  test.each([
    [configOf('logged-out'), /Authentication required.*logged in/],
    [configOf('', { command: ['true'] }), /true is not ready.*starts its ACP mode/],
    [configOf('', { command: ['no-such-agent'] }), /not on PATH/],
  ])('says why an agent could not work: %#', async (config, words) => {
    expect(await acp.diagnose(config)).toMatch(words)
  })
})

describe('the reader', () => {
  const chunk = (text) => ({ type: 'agent_message_chunk', content: { type: 'text', text } })

  test('masks a secret that spans two chunks', () => {
    expect(transcriptOf([chunk('It is ghp_a1B2'), chunk('a1B2'.repeat(8))]).result).toBe('It is [secret]')
  })

  test('joins a call’s updates, and passes over what it cannot use', () => {
    const call = (type, fields) => ({ type, toolCallId: '1', ...fields })
    const output = [{ type: 'content', content: { type: 'text', text: '1 failed' } }]

    expect(
      transcriptOf([
        chunk('First the tests.'),
        call('tool_call', { title: 'bash', kind: 'execute', rawInput: 7 }),
        call('tool_call_update', { rawInput: { command: 'npm test' } }),
        call('tool_call_update', { status: 'in_progress' }),
        'not JSON',
        { type: 'usage_update', cost: { amount: 3, currency: 'EUR' } },
        call('tool_call_update', { status: 'failed', title: 'Exit 1', content: output, locations: null }),
        chunk('They fail.'),
      ]),
    ).toMatchObject({
      turns: 2,
      toolCalls: [{ tool: 'bash', input: 'npm test', failed: true }],
      failures: ['bash: 1 failed'],
      result: 'They fail.',
      usage: { tokens: null, costUsd: null },
    })
  })
})
