import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runExecutable } from '../support/command-line.js'
import { scratch } from '../support/scratch.js'

test('the session-start hook exits 0 even when it is called wrongly', async () => {
  const ran = await runExecutable(['hook', 'session-start', '--nonsense'], { cwd: scratch(), env: {} })
  expect(ran).toMatchObject({ code: 0, stderr: expect.stringContaining('--nonsense') })
})

test('of Node’s warnings, only the PostgreSQL driver’s about ~/.pgpass is dropped', async () => {
  const cwd = scratch()
  const preload = join(cwd, 'warn.cjs')
  const warnings = ['pgpass support is deprecated', 'another thing is deprecated']
  const emit = `${JSON.stringify(warnings)}.forEach((it) => process.emitWarning(it, 'DeprecationWarning'))`
  writeFileSync(preload, `process.once('beforeExit', () => ${emit})`)

  const { stderr } = await runExecutable(['report', 'note', 'hi'], {
    cwd,
    env: { NODE_OPTIONS: `--require "${preload}"` },
  })

  expect(warnings.filter((warning) => stderr.includes(warning))).toEqual(['another thing is deprecated'])
})
