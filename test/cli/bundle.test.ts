import { spawnSync } from 'node:child_process'
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runExecutable } from '../support/command-line.js'
import { scratch } from '../support/scratch.js'

/** A copy of the executable, with a cache of its own. */
function installation() {
  const root = scratch()
  for (const file of ['bin', 'dist/cli/main.cjs', 'dist/cli/report.cjs']) {
    cpSync(join(import.meta.dirname, '../..', file), join(root, file), { recursive: true })
  }
  const [cache, bundle] = [join(root, 'dist/cli/cache'), join(root, 'dist/cli/report.cjs')]
  const report = (env = { SHIFTLEDGER_OUTBOX: join(root, 'outbox') } as NodeJS.ProcessEnv) =>
    spawnSync(process.execPath, [join(root, 'bin/shiftledger.js'), 'report', 'note', 'hi'], { env, encoding: 'utf8' })
  return { cache, bundle, report, cached: () => join(cache, readdirSync(cache)[0]) }
}

test('a command keeps its bytecode, and replaces what V8 refuses', () => {
  const { report, cached } = installation()
  expect(report().status).toBe(0)
  writeFileSync(cached(), 'not bytecode')

  expect(report()).toMatchObject({ status: 0, stderr: '' })
  expect(readFileSync(cached()).length).toBeGreaterThan(1000)
})

test('an upgrade of the same length does not run the old bytecode', () => {
  const { report, bundle } = installation()
  report()
  writeFileSync(bundle, readFileSync(bundle, 'utf8').replace('SHIFTLEDGER_OUTBOX:', 'SHIFTLEDGER_OUTBOY:'))

  expect(report().stderr).toContain('report is for workers')
})

test('a cache that cannot be written is no error', () => {
  const { report, cache } = installation()
  writeFileSync(cache, 'a file where the folder would be')

  expect(report()).toMatchObject({ status: 0, stderr: '' })
})

test('of Node’s warnings, only the PostgreSQL driver’s about ~/.pgpass is dropped', () => {
  const { report, cache } = installation()
  const preload = join(cache, '../warn.cjs')
  const warnings = ['pgpass support is deprecated', 'another thing is deprecated']
  const emit = `${JSON.stringify(warnings)}.forEach((it) => process.emitWarning(it, 'DeprecationWarning'))`
  writeFileSync(preload, `process.once('beforeExit', () => ${emit})`)

  const { stderr } = report({ NODE_OPTIONS: `--require "${preload}"` })

  expect(warnings.filter((warning) => stderr.includes(warning))).toEqual(['another thing is deprecated'])
})

test('the session-start hook exits 0 even when it is called wrongly', async () => {
  const ran = await runExecutable(['hook', 'session-start', '--nonsense'], { cwd: scratch(), env: {} })
  expect(ran).toMatchObject({ code: 0, stderr: expect.stringContaining('--nonsense') })
})
