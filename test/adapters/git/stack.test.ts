import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { statusInGit } from '../../../src/adapters/forges/change-status.js'
import { fetchTips } from '../../../src/adapters/git/branches.js'
import { worktrees } from '../../../src/adapters/git/worktrees.js'
import { commit, git, writeFiles } from '../../support/git.js'
import { scratch } from '../../support/scratch.js'
import { project, signal } from './task.js'

const parentsOf = (repo, changes) =>
  changes.map(({ branch, head }) => ({ repo: repo.name, branch, head, former: [], landing: null }))

async function startOn(repo, task, changes, hasMergedBlockers = false) {
  const stack = { parents: parentsOf(repo, changes), hasMergedBlockers }
  return (await worktrees.prepare(scratch(), task, [repo], signal, stack))[0]
}

test('a child starts with the newer base only if a blocker is in it, and never on parents that conflict', async () => {
  const { repo, finish } = project({ remote: false })
  const [a, b] = [await finish('a', { 'same.txt': 'a' }), await finish('b', { 'same.txt': 'b' })]
  commit(repo.path, { 'merged.txt': 'a blocker’s' })
  expect((await startOn(repo, 'plain', [a])).start).toBe(a.head)
  const { path } = await startOn(repo, 'needy', [a], true)
  expect(git(path, 'ls-files')).toBe('README.md\nmerged.txt\nsame.txt')
  await expect(startOn(repo, 'torn', [a, b])).rejects.toThrow(
    'the task builds on shiftledger/a and shiftledger/b, which conflict in same.txt',
  )
})

test('what a worker puts in its own merge of the base is still its own diff', async () => {
  const { repo, finish } = project({ remote: false })
  const a = await finish('a', { 'a.txt': 'a' })
  const checkout = await startOn(repo, 'b', [a])
  commit(repo.path, { 'other.txt': 'other' })
  git(checkout.path, 'merge', '--no-commit', 'main')
  writeFiles(checkout.path, { Makefile: 'test:' })
  git(checkout.path, 'add', '.')
  git(checkout.path, 'commit', '--no-edit')
  const { change } = await worktrees.seal(repo, checkout, 'Finish', parentsOf(repo, [a]))
  expect(git(repo.path, 'diff', '--name-only', change.from, change.head)).toBe('Makefile')
})

/** The parent took back bad.txt and was squashed. The child holds its first version, and conflicts with its last. */
async function resolveAfterSquash(choose) {
  const { repo, finish } = project({ remote: false })
  const a = await finish('a', { 'a.txt': 'a', 'bad.txt': 'bad' })
  const checkout = await startOn(repo, 'b', [a])
  commit(checkout.path, { 'a.txt': 'b’s' })
  const { change } = await worktrees.seal(repo, checkout, 'Finish', parentsOf(repo, [a]))
  commit(repo.path, { 'a.txt': 'better' })
  const landing = git(repo.path, 'rev-parse', 'HEAD')
  const head = git(repo.path, 'commit-tree', 'HEAD^{tree}', '-p', a.head, '-m', 'Take it back')
  const parents = [{ repo: repo.name, branch: a.branch, head, former: [a.head], landing }]
  const seen = await statusInGit(repo, { ...change, parents }, await fetchTips(repo, change))
  expect(seen.conflicts).toEqual(['a.txt'])
  expect(spawnSync('git', ['merge', choose(seen.stack.lacks[0])], { cwd: checkout.path }).status).toBe(1)
  commit(checkout.path, { 'a.txt': 'both' })
  const sealed = (await worktrees.seal(repo, { ...checkout, start: change.head }, 'Finish', parents)).change
  return { files: git(repo.path, 'diff', '--name-only', 'main', sealed.head), debris: sealed.debris }
}

test('the commit that a worker is told to merge removes what a squashed parent took back', async () => {
  expect(await resolveAfterSquash(({ head }) => head)).toEqual({ files: 'a.txt', debris: undefined })
})

test('a worker who merges the base instead has kept that, which is named as debris', async () => {
  expect((await resolveAfterSquash(({ branch }) => branch)).debris).toEqual([
    { path: 'bad.txt', why: 'keeps what a change under it has taken back' },
  ])
})
