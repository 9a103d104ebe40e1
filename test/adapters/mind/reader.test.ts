import { mkdirSync, symlinkSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { findMindRoot, openMindReader } from '../../../src/adapters/mind/reader.js'
import { limits } from '../../../src/limits.js'
import { addRemote, clone, commit, git, makeRepo, writeFiles } from '../../support/git.js'
import { scratch } from '../../support/scratch.js'

async function shelfOf(root) {
  const mind = openMindReader(root, null)
  return mind.catalog(await mind.config())
}

test('the shelf accounts for every Markdown file under draft/ and active/', async () => {
  const root = makeRepo()
  writeFiles(root, {
    'draft/a.md': '# A',
    'draft/bug/a.md': '# Another A',
    'draft/README.md': '# Drafts',
    'draft/big.md': 'x'.repeat(limits.taskBytes + 1),
    'draft/empty.md': '\n',
    'draft/figure.png': '',
    'active/b.md': '# B',
    'complete/2026/03/c.md': '# C',
  })
  symlinkSync('nowhere', join(root, 'draft/link.md'))
  symlinkSync('..', join(root, 'draft/loop'))
  const { tasks, unreadable, active, complete } = await shelfOf(root)
  expect(tasks.map(({ path }) => path)).toEqual(['active/b.md', 'draft/a.md', 'draft/bug/a.md'])
  expect(Object.fromEntries(unreadable.map(({ id, reason }) => [id, reason]))).toEqual({
    README: 'not a task',
    big: expect.stringContaining('limit of 256 KiB'),
    empty: 'the file is empty',
    link: expect.stringContaining('link to nothing'),
  })
  expect([[...active], [...complete]]).toEqual([['b'], ['c']])
})

test('a task that was finished on the branch counts in a checkout that was never pulled', async () => {
  const root = makeRepo({ 'draft/é.md': '# A' })
  const other = clone(addRemote(root))
  commit(other, { 'complete/2026/03/é.md': '# A', 'active/b.md': '# B' })
  git(other, 'push', '--quiet')
  git(root, 'fetch', '--quiet')
  const { active, complete } = await shelfOf(root)
  expect([[...active], [...complete]]).toEqual([['b'], ['é']])
})

test('slots are the records in batches/, in order, and a record is read whole', async () => {
  const root = scratch()
  const long = 'x'.repeat(4 * limits.briefBytes)
  writeFiles(root, { 'batches/b.md': long, 'batches/b-2.md': '', 'batches/README.md': '', 'batches/examples/a.md': '' })
  const mind = openMindReader(root, null)
  expect(await mind.slots()).toEqual(['b', 'b-2'])
  expect(await mind.read('batches/b.md')).toBe(long)
  expect(await mind.read('batches/c.md')).toBeUndefined()
  await expect(mind.read('batches')).rejects.toThrow('not a regular file')
})

test('a missing configuration gives the defaults, unless it was named', async () => {
  const root = scratch()
  expect((await openMindReader(root, null).config()).agents).toEqual({})
  await expect(openMindReader(root, join(root, 'other.yaml')).config()).rejects.toThrow('other.yaml does not exist')
})

test('the Mind is the real path of the repo around a file', async () => {
  const root = makeRepo()
  const link = join(scratch(), 'link')
  mkdirSync(join(root, 'batches'))
  symlinkSync(join(root, 'batches'), link)
  expect(await findMindRoot(join(link, 'unwritten.md'))).toBe(root)
  expect(await findMindRoot(scratch())).toBeUndefined()
})

test('a Mind with more tasks than the limit is refused', async () => {
  const lowered = vi.spyOn(limits, 'tasksPerMind', 'get').mockReturnValue(2)
  onTestFinished(() => lowered.mockRestore())
  const root = makeRepo({ 'draft/a.md': '# A', 'active/b.md': '# B', 'complete/c.md': '# C' })
  expect((await shelfOf(root)).tasks).toHaveLength(2)
  writeFiles(root, { 'draft/d.md': '# D' })
  await expect(shelfOf(root)).rejects.toThrow('has 3 tasks in draft/ and active/, and the limit is 2.')
})

test('a record past the limit is refused', async () => {
  const root = scratch()
  writeFiles(root, { 'batches/night.md': '' })
  truncateSync(join(root, 'batches/night.md'), limits.recordBytes + 1)
  await expect(openMindReader(root, null).read('batches/night.md')).rejects.toThrow('larger than the limit')
})
