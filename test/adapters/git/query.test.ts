import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { changedFiles, isAncestor, log, treeOf } from '../../../src/adapters/git/history.js'
import { clone, commit, git, makeRepo } from '../../support/git.js'

test('git is asked once about ids, and each time about a name', async () => {
  const repo = makeRepo()
  const [from, head] = [git(repo, 'rev-parse', 'HEAD'), commit(repo, { 'a.txt': 'a' })]
  const ask = async () => [
    await changedFiles(repo, from, 'HEAD'),
    (await log(repo, ['%H'], ['--all', `^${from}`])).length,
  ]
  expect(await ask()).toEqual([['a.txt'], 1])
  commit(repo, { 'b.txt': 'b' })
  expect(await ask()).toEqual([['a.txt', 'b.txt'], 2])

  await changedFiles(repo, from, head)
  rmSync(join(repo, '.git'), { recursive: true })
  expect(await changedFiles(repo, from, head)).toEqual(['a.txt'])
})

test('a commit that was missing is found once it is fetched', async () => {
  const origin = makeRepo()
  const repo = clone(origin)
  const [from, head] = [git(repo, 'rev-parse', 'HEAD'), commit(origin, { 'a.txt': 'a' })]
  expect(await treeOf(repo, head)).toBeUndefined()
  await expect(isAncestor(repo, from, head)).rejects.toThrow('merge-base failed')
  git(repo, 'fetch')
  expect([await treeOf(repo, head), await isAncestor(repo, from, head)]).toEqual([
    git(origin, 'rev-parse', 'HEAD^{tree}'),
    true,
  ])
})
