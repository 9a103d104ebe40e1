import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect, onTestFinished, test } from 'vitest'
import { scratch } from '../../support/scratch.js'
import { executable, scripts, workshop } from '../../support/workshop.js'

async function connect(env, ...args) {
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [executable, 'mcp', ...args], env, cwd: scratch() }),
  )
  onTestFinished(() => client.close())
  return {
    tools: (await client.listTools()).tools,
    async call(name, input = {}) {
      const { content, isError = false } = await client.callTool({ name, arguments: input })
      return { text: content[0].text, isError }
    },
  }
}

test('an assistant reads what the commands print, as the shift changes, and can write nothing', async () => {
  const shop = workshop({ worker: scripts.done })
  const { tools, call } = await connect(shop.environment(), '--mind', shop.mind)
  expect(tools.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([])
  expect(await call('status')).toEqual({ isError: true, text: expect.stringContaining('night has not run') })
  await shop.cli('run', 'night')
  expect(JSON.parse((await call('status')).text)).toEqual(await shop.json('status'))
  expect((await call('digest', { shift: 'night' })).text).toBe((await shop.json('digest')).digest)
  expect(JSON.parse((await call('explain', { task: 'a' })).text)).toMatchObject({ task: 'a', state: 'done' })
  expect(JSON.parse((await call('recall', { query: 'last night' })).text).hits).toMatchObject([{ slot: 'night' }])
  expect(await shop.cli('mcp')).toEqual({ code: 0, stdout: '', stderr: '' })
})

test.each([
  ['work', 'question', { text: 'Which?' }, 'witness'],
  ['witness', 'witness', { passed: false, output: 'two\nlines' }, 'proof'],
  ['review', 'finding', { text: 'special-cased', path: 'a.js', line: 3 }, 'decision'],
])('a %s lease has the tools of its role, and they write its outbox', async (role, kind, fields, barred) => {
  const outbox = join(scratch(), 'outbox.jsonl')
  const { tools, call } = await connect({ ...process.env, SHIFTLEDGER_OUTBOX: outbox, SHIFTLEDGER_ROLE: role })
  expect(tools.map(({ name }) => name)).not.toContain(`report_${barred}`)
  const results = [
    await call(`report_${kind}`, fields),
    await call('report_note', { text: 'x'.repeat(70_000) }),
    await call('report_note', { text: 'x', kind: barred }),
    await call('report_done'),
  ]
  expect(results.map(({ isError }) => isError)).toEqual([false, true, true, false])
  expect(readFileSync(outbox, 'utf8')).toBe(`${JSON.stringify({ kind, ...fields })}\n{"kind":"done"}\n`)
})
