import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'vitest'
import { runControls } from '../../../src/adapters/evidence/controls.js'
import { collect, planFor } from './plans.js'

const verdicts = async (plan) => (await collect(runControls(plan))).map(({ kind, passed }) => `${kind} ${passed}`)
const base = { code: 'old', 'test/a': 'old' }
const both = { code: 'new', 'test/a': 'new' }
const install = 'mkdir -p node_modules; echo setup >> $LOG'

describe.concurrent('the controls', () => {
  test('run on exactly the other side’s tests, each command once', async ({ expect }) => {
    const witness = 'echo $(cat code) $(grep -r "" test | sort) $(git status --short) >> $LOG; grep -q new code'
    const before = { ...base, 'test/gone': 'old', 'test/dir': 'old' }
    const changes = { ...both, 'test/gone': null, 'test/dir': null, 'test/dir/b': 'new' }
    const { plan, logged } = await planFor(before, changes, { witness, check: witness })
    expect(await verdicts({ ...plan, witnessNeedsNewTests: false })).toEqual(['old-tests true', 'old-code false'])
    expect(logged()).toEqual(['new test/a:old test/dir:old test/gone:old', 'old test/a:new test/dir/b:new'])
  })

  test('leave out a witness that needs the new tests', async ({ expect }) => {
    const commands = { witness: 'test -f test/b && grep -q new code', check: 'echo check >> $LOG' }
    const { plan, logged } = await planFor(base, { code: 'new', 'test/b': '' }, commands)
    expect(await verdicts(plan)).toEqual(['old-tests true', 'old-code false'])
    expect(logged()).toEqual(['check'])
  })

  test('do not run old tests where there were none', async ({ expect }) => {
    const { plan } = await planFor({ code: 'old' }, both, { check: 'false' })
    expect(await verdicts(plan)).toEqual([])
  })

  test('do not believe a witness that fails here on the head too', async ({ expect }) => {
    const { plan } = await planFor(base, { code: 'new' }, { witness: 'test -n "$SHIFTLEDGER_TASK"' })
    expect(await verdicts(plan)).toEqual(['old-code null'])
  })

  test('remove what a run left, and keep what setup made and what was copied', async ({ expect }) => {
    const isTidy = 'test -d node_modules -a -f "[.env" -a ! -e left -a ! -e ignored -a ! -s kept || exit 127'
    const litter = `${isTidy}; touch left ignored; echo x > kept`
    const commands = { witness: `${litter}; grep -q new code`, check: litter, setup: install }
    const { plan, logged } = await planFor({ ...base, kept: '', '.gitignore': 'ignored' }, both, commands)
    writeFileSync(join(plan.cwd, '[.env'), '')
    expect(await verdicts({ ...plan, copy: ['./[.env'] })).toEqual(['old-tests true', 'old-code false'])
    expect(logged()).toEqual([])
  })

  test('set up again for other dependencies', async ({ expect }) => {
    const commands = { witness: 'grep -q new node_modules/lock', setup: `${install}; cp yarn.lock node_modules/lock` }
    const { plan, logged } = await planFor({ 'yarn.lock': 'old' }, { 'yarn.lock': 'new' }, commands)
    expect(await verdicts(plan)).toEqual(['old-code false'])
    expect(logged()).toHaveLength(1)
  })

  test('never run tests that setup built from another variant', async ({ expect }) => {
    const commands = { witness: 'cmp code dist/a', setup: 'mkdir -p dist; cp -n test/a dist/' }
    const { plan } = await planFor(base, both, commands)
    expect(await verdicts(plan)).toEqual(['old-tests false', 'old-code false'])
  })

  test('confirm an unwanted result, as setup may have built among the dependencies', async ({ expect }) => {
    const commands = { witness: 'grep -q new node_modules/code', setup: `${install}; cp code node_modules/` }
    const { plan } = await planFor(base, { code: 'new' }, commands)
    expect(await verdicts(plan)).toEqual(['old-code false'])
  })

  test('are unknown when setup fails', async ({ expect }) => {
    const { plan } = await planFor(base, { code: 'new' }, { witness: 'true', setup: 'touch out; grep -q new code' })
    expect(await collect(runControls(plan))).toEqual([
      { kind: 'old-code', passed: null, output: expect.stringContaining('setup did not pass') },
    ])
  })

  test('never give two versions of a file the same second', async ({ expect }) => {
    const witness = `perl -e 'print((stat "code")[9], "\\n")' >> $LOG`
    const { plan, logged } = await planFor(base, { code: 'new' }, { witness })
    await verdicts(plan)
    expect(new Set(logged()).size).toBe(2)
  })
})
