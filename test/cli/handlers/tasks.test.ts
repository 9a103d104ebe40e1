import { mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { catalog } from '../../../src/cli/catalog/index.js'
import { completionsOf } from '../../../src/cli/completion.js'
import { parseTask } from '../../../src/documents/task.js'
import { promptPlaceholder } from '../../../src/events/task.js'
import { writeFiles } from '../../support/git.js'
import { executable, workshop } from '../../support/workshop.js'

const read = (shop, id) => parseTask(`${id}.md`, readFileSync(join(shop.mind, `draft/${id}.md`), 'utf8'))

test('a body comes from a flag, standard input or the editor, and is no header', async () => {
  const shop = workshop({ env: { VISUAL: 'echo Typed. >>' }, realProcesses: true })
  await shop.cli('task', 'new', 'One', '--body', 'Consequence: notify\nWitness: `true`', '--blocked-by', 'a,app#3')
  await shop.piped('\ufeffFirst.\r\nSecond.\r\n', 'task', 'new', 'Two', '--body', '-')
  const edited = await shop.cli('task', 'new', 'Three', '--edit')

  expect(read(shop, 'one')).toMatchObject({ tier: 'judge', witness: null, blockedBy: ['a', 'app#3'] })
  expect(read(shop, 'two').text).toMatch(/## Task\n\nFirst.\nSecond.\n$/)
  expect(read(shop, 'three').text).toMatch(/Typed.\n$/)
  expect(edited.stdout).not.toContain('will not run')
})

test('a task that could never run is refused as it is made', async () => {
  const shop = workshop({ tasks: { parser: {} } })
  expect((await shop.json('task', 'new', 'B', '--blocked-by', 'parsr')).error).toContain('Did you mean parser?')
  expect((await shop.json('task', 'new', 'B', '--body', '.'.repeat(300_000))).error).toContain('256 KiB')
  expect((await shop.json('task', 'list')).tasks.map(({ id }) => id)).toEqual(['parser'])
})

test('a title alone runs, a placeholder does not, and the list tells of every shift', async () => {
  const shop = workshop({ brief: { tasks: ['a', 'titled', 'blank', 'older'] }, env: { VISUAL: 'true' } })
  await shop.cli('task', 'new', 'Titled')
  expect((await shop.cli('task', 'new', 'Blank', '--edit')).stdout).toContain('It will not run yet')
  await shop.cli('task', 'new', 'Later', '--blocked-by', 'titled,a')
  writeFiles(shop.mind, {
    'draft/older.md': `# Older\r\n\r\n## Task\r\n\r\nOlder\r\n\r\n${promptPlaceholder}\r\n`,
    'draft/unwanted.md': '# Unwanted\n\nStatus: rejected\n',
    'complete/2020/01/past.md': '# Past\n',
  })
  await shop.cli('run')
  await shop.cli('merge', 'a')

  const { tasks } = await shop.json('task', 'list')
  const placeholder = expect.stringContaining('still the placeholder')
  expect(tasks.map(({ id, state, standing, slot, reason }) => [id, state, standing, slot, reason])).toEqual([
    ['titled', 'done', 'ready to merge', 'night', 'its tier is judge, so you decide'],
    ['blank', 'skipped', 'skipped', 'night', placeholder],
    ['later', 'waiting', 'waiting', null, 'blocked by titled'],
    ['older', 'skipped', 'skipped', 'night', placeholder],
    ['unwanted', 'skipped', 'dropped', null, 'its Status is "rejected"'],
    ['a', 'merged', 'merged', 'night', 'merged by a person'],
    ['past', 'done', 'done', null, 'the Mind has it under complete/'],
  ])
  expect((await shop.cli('task', 'list', '--open')).stdout).not.toMatch(/merged|past|unwanted/)
  expect((await shop.cli('plan', 'night')).stdout).toMatch(/titled +ready to merge: /)
})

test.each([
  ['mer', ['merge']],
  ['task l', ['list']],
  ['task new --b', ['--blocked-by', '--body']],
  ['--home merge merge f', ['fix', 'fix it']],
  ['merge fix\\', []],
  ['merge fix ', []],
  ['merge --shift ', ['night']],
  ['brief new --task add,f', ['add,fix', 'add,fix it']],
  ['brief check ', ['night']],
  ['start fix --until 7am fix', ['fix', 'fix it']],
  ['complet', ['completion']],
])('`%s` completes from the catalog', async (line, expected) => {
  const lookups = { tasks: async () => ['add', 'fix', 'fix it'], shifts: async () => ['night'] }
  expect(await completionsOf(catalog, line.split(' '), lookups)).toEqual(expected)
})

test('bash completes a task’s id, quoted as one word', async () => {
  const shop = workshop({ tasks: { 'fix $(it)': {}, other: {} } })
  mkdirSync(join(shop.root, 'bin'))
  symlinkSync(executable, join(shop.root, 'bin/shiftledger'))
  const { script } = await shop.json('completion', 'bash')
  const typing = 'COMP_WORDS=(shiftledger --json merge f); COMP_CWORD=3; _shiftledger; echo "$COMPREPLY"'
  const env = { ...shop.environment(), PATH: `${shop.root}/bin:${process.env.PATH}` }
  const { stdout } = await execa('bash', ['-c', `${script}\n${typing}`], { cwd: shop.mind, env })
  expect(stdout).toBe('fix\\ \\$\\(it\\)')
})
