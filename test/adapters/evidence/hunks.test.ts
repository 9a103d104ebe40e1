import { describe, test } from 'vitest'
import { runHunks } from '../../../src/adapters/evidence/hunks.js'
import { collect, planFor } from './plans.js'

const lastReport = async (plan) => (await collect(runHunks(plan))).at(-1)
const [old, fresh] = ['1\n-\n2\n', 'one\n-\ntwo\nthree\n']

describe.concurrent('undoing hunks', () => {
  test('finds those that nothing notices, in as few runs as it can', async ({ expect }) => {
    const before = { a: old, b: old, c: 'x\n', spaced: 'x=1\n', 'README.md': '' }
    const changes = { a: fresh, b: fresh, c: 'y\n', spaced: 'x = 1\n', 'README.md': 'x', 'yarn.lock': '', image: '\0' }
    const commands = { witness: 'echo run >> $LOG; grep -q one a', check: 'grep -q y c' }
    const { plan, logged } = await planFor(before, changes, commands)
    expect(await lastReport(plan)).toEqual({
      total: 6,
      unvouched: [
        { path: 'a', line: 3, lines: 2 },
        { path: 'b', line: 1, lines: 1 },
        { path: 'b', line: 3, lines: 2 },
        { path: 'image', line: 1, lines: 0 },
      ],
      unreached: [],
    })
    // The head, four whole files, and the two hunks of `a`.
    expect(logged()).toHaveLength(7)
  })

  test('takes no unknown run for a vouching one', async ({ expect }) => {
    const { plan } = await planFor({ a: 'x' }, { a: 'y' }, { witness: 'grep -q y a || kill -KILL $$' })
    expect(await lastReport(plan)).toEqual({ total: 1, unvouched: [], unreached: [{ path: 'a', line: 1 }] })
  })

  test('reaches nothing with no command, one that always fails, or no time', async ({ expect }) => {
    const { plan } = await planFor({ a: old }, { a: fresh }, {})
    for (const more of [{}, { witness: 'false' }, { witness: 'sleep 600', limitMs: 300 }])
      expect((await lastReport({ ...plan, ...more })).unreached).toHaveLength(2)
  })

  test('keeps what it has when it is cancelled', async ({ expect }) => {
    const { plan } = await planFor({}, { a: 'x', b: 'x' }, { witness: 'true' })
    const cancel = new AbortController()
    let latest = { unvouched: [] }
    for await (latest of runHunks(plan, cancel.signal)) if (latest.unvouched.length > 0) cancel.abort()
    expect(latest).toEqual({
      total: 2,
      unvouched: [{ path: 'a', line: 1, lines: 1 }],
      unreached: [{ path: 'b', line: 1 }],
    })
  })

  test('learns that setup builds among the dependencies', async ({ expect }) => {
    const commands = { witness: 'cmp node_modules/a node_modules/b', setup: 'mkdir node_modules; cp a b node_modules/' }
    const { plan } = await planFor({ a: 'x', b: 'x', 0: 'x' }, { a: 'y', b: 'y', 0: 'y' }, commands)
    expect((await lastReport(plan)).unvouched.map(({ path }) => path)).toEqual(['0'])
  })
})
