// tests safeguards: forges
import { expect, test } from 'vitest'
import { worktrees } from '../../../src/adapters/git/worktrees.js'
import { clone, commit, git } from '../../support/git.js'
import { project } from './task.js'

const treeOf = (repo, revision) => git(repo, 'rev-parse', `${revision}^{tree}`)

async function after({ repo }, change, ahead) {
  const commit = ahead && (ahead.candidate?.commit ?? ahead.head)
  return { ...change, candidate: await worktrees.buildCandidate(repo, change, commit) }
}

test.each(['merge', 'squash'])('each candidate lands by %s as one commit, with just its files', async (method) => {
  const it = project({ method })
  const a = await it.finish('a', { 'a.txt': 'a' })
  const b = await after(it, await it.finish('b', { 'b.txt': 'b' }), a)
  expect(await it.merge(b)).toEqual({ refused: 'it is behind main' })
  await it.merge(a)
  // It edits a file that b's candidate has by another history.
  const c = await after(it, await it.finish('c', { 'a.txt': 'edited' }), b)
  expect((await worktrees.inspect(it.repo, c, { tests: [], guarded: [] })).code).toEqual(['a.txt'])

  const landings = [await it.merge(b), await it.merge(c)].map((landed) => landed.commit)

  expect(landings.map((landing) => treeOf(it.remote, landing))).toEqual(
    [b, c].map(({ candidate }) => treeOf(it.repo.path, candidate.commit)),
  )
  expect(git(it.remote, 'rev-parse', b.branch, c.branch).split('\n')).toEqual([b.head, c.head])
  await it.forge.revert(it.repo, b, landings[0])
  expect(git(it.remote, 'diff', '--name-only', landings[1], 'main')).toBe('b.txt')
})

test('a candidate does not land on a base that has moved, nor once git has pruned it', async () => {
  const it = project()
  const person = clone(it.remote)
  const push = (files) => [commit(person, files), git(person, 'push', 'origin', 'main')]
  const change = await it.finish('a', { 'a.txt': 'a' })
  push({ 'first.txt': '1' })
  const built = await after(it, change)
  expect((await it.poll(built)).landsAs).toBe(built.candidate.commit)
  expect((await it.poll({ ...built, candidate: { commit: 'f'.repeat(40) } })).landsAs).toBeUndefined()

  push({ 'a.txt': 'theirs' })
  expect((await after(it, change)).candidate).toMatchObject({ commit: change.head, conflicts: ['a.txt'] })
  push({ 'a.txt': 'a', 'second.txt': '2' })
  const other = await after(it, await it.finish('b', { 'b.txt': 'b' }))
  push({ 'third.txt': '3' })
  expect(await it.merge(other)).toEqual({ refused: 'it is behind main' })
})

test('a candidate does not land with edits that it shares with a change which the base lacks', async () => {
  const it = project({ files: { 'test/old.test.js': 'strict' } })
  const a = await it.finish('a', { 'test/old.test.js': 'lax' })
  const b = await after(it, await it.finish('b', { 'test/old.test.js': 'lax', 'b.js': 'b' }), a)
  // So no control of b's has seen the edit.
  expect((await worktrees.inspect(it.repo, b, { tests: [], guarded: [] })).oldTests).toEqual([])

  expect(await it.merge(b)).toEqual({ refused: 'it is behind main' })
  const landing = await it.merge(a)
  expect((await it.poll(b)).landsAs).toBe(b.candidate.commit)
  await it.forge.revert(it.repo, a, landing.commit)
  expect((await it.poll(b)).landsAs).toBeUndefined()
})

test('a survey notices a base that moves only a submodule, even one that git is told to ignore', async () => {
  const it = project({ remote: false, files: { '.gitmodules': '[submodule "lib"]\npath = lib\nignore = all\n' } })
  const change = await it.finish('a', { 'a.txt': 'a' })
  const watched = { ...change, seen: await it.poll(change), heedsBase: true }
  git(it.repo.path, 'update-index', '--add', '--cacheinfo', `160000,${change.head},lib`)
  git(
    it.repo.path,
    'update-ref',
    'HEAD',
    git(it.repo.path, 'commit-tree', '-p', 'HEAD', '-m', 'Move', git(it.repo.path, 'write-tree')),
  )
  expect(await it.forge.survey(it.repo, [watched])).toEqual([watched])
})

test('a change whose edits were all in the one before it is merged by that commit', async () => {
  const it = project()
  const a = await it.finish('a', { 'both.txt': 'same', 'a.txt': 'a' })
  const b = await after(it, await it.finish('b', { 'both.txt': 'same' }), a)
  const { commit: landing } = await it.merge(a)
  expect((await it.poll(b)).merge.commit).toBe(landing)
})
