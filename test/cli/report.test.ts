import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { limits } from '../../src/limits.js'
import { scratch } from '../support/scratch.js'
import { executable } from '../support/workshop.js'

test('`report` fails for a line that will not be read, and still takes `done`', () => {
  const outbox = join(scratch(), 'outbox.jsonl')
  const env = { ...process.env, SHIFTLEDGER_OUTBOX: outbox }
  const report = (...args) => spawnSync(process.execPath, [executable, 'report', ...args], { env, encoding: 'utf8' })
  writeFileSync(outbox, '{"kind":"note","text":"n"}\n\n'.repeat(limits.outboxLines - 1))

  expect(report('note', 'the last that fits').status).toBe(0)
  expect(report('decision', 'one too many')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('This decision will not be read'),
  })
  expect(report('done').status).toBe(0)
  expect(readFileSync(outbox, 'utf8')).toContain('one too many')
})
