import { expect, test } from 'vitest'
import { inspectChange } from '../../../src/adapters/git/inspect.js'
import { repoWithChange } from '../../evidence/edits.js'

function inspect(before, changes, settings = {}) {
  const repo = repoWithChange(before, { ...before, ...changes })
  return inspectChange(repo.cwd, repo, { tests: [], guarded: [], ...settings })
}

test("it follows the base's scripts as far as they go, whatever the head makes of them", async () => {
  const before = {
    'package.json': '{"scripts":{"test":"make"}}',
    Makefile: 'all:\n\tsh a.sh\n',
    'a.sh': Buffer.from('# caf\xe9\n./b\n', 'latin1'),
    b: { link: 'c.sh' },
    'c.sh': 'node d.js',
    'd.js': '',
  }
  const { guarded, code } = await inspect(before, { 'a.sh': '', 'd.js': '1', 'e.js': '' }, { check: ['npm', 'test'] })
  expect([guarded.map(({ path }) => path), code]).toEqual([['a.sh', 'd.js'], ['e.js']])
})

test('odd names and empty files keep their texts apart, and a file too large to read is taken for the worst', async () => {
  const [odd, large] = ['test/ "é\n\t*.js', 'a\n'.repeat(600_000)]
  const before = { [odd]: 'a()\n\n', 'test/empty.js': '', 'test/large.txt': large, 'go.mod': large }
  const changes = {
    [odd]: 'a();',
    'test/empty.js': '\n',
    'test/large.txt': `${large}b`,
    'go.mod': `${large}\n`,
    '-x': '',
  }
  expect(await inspect(before, changes)).toMatchObject({
    guarded: [{ path: 'go.mod' }],
    oldTests: [odd, 'test/empty.js', 'test/large.txt'],
    weakened: ['test/large.txt'],
    code: ['-x'],
  })
})
