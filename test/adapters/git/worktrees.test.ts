import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { worktrees } from '../../../src/adapters/git/worktrees.js'
import { commit, git, makeRepo, repoAt, writeFiles } from '../../support/git.js'
import { scratch } from '../../support/scratch.js'
import { project } from './task.js'

test('a repo is found in the configuration, else beside the Mind, in any letter case', async () => {
  const root = scratch()
  const [mind, sibling] = ['Mind', 'Lens'].map((name) => makeRepo(undefined, join(root, name)))
  mkdirSync(join(root, 'notes'))
  const configured = repoAt(mind, { name: 'App', method: 'squash' })
  const find = (name) => worktrees.find({ repos: [configured] }, mind, name)
  expect(await find('app')).toEqual({ ...configured, isMind: true, mind })
  expect(await find('lens')).toEqual({ ...repoAt(sibling), mind })
  expect(await Promise.all(['notes', 'absent', '..', 'Mind/../Lens'].map(find))).toEqual(Array(4).fill(undefined))
})

test('a diff is plain, whatever the person’s configuration', async () => {
  const { repo, finish } = project({ remote: false })
  git(repo.path, 'config', 'color.ui', 'always')
  git(repo.path, 'config', 'diff.external', 'false')
  const { from, head } = await finish('fix', { 'a.txt': 'a\n' })
  expect(await worktrees.diff(repo, from, head, 'main')).toContain('+++ b/a.txt\n@@ -0,0 +1 @@\n+a')
})

describe('removeIfClean', () => {
  test('removes a worktree that holds only what copy and setup made, and keeps its branch', async () => {
    const { repo, finish } = project({ remote: false, copy: ['.env'], setup: ['touch', 'built'] })
    writeFiles(repo.path, { '.env': 'KEY=1' })
    const { path, branch, head } = await finish('fix', { 'a.txt': 'a' })
    expect([await worktrees.removeIfClean(repo, path), await worktrees.removeIfClean(repo, path)]).toEqual([true, true])
    expect(existsSync(path)).toBe(false)
    expect(git(repo.path, 'worktree', 'list')).not.toContain(path)
    expect(git(repo.path, 'rev-parse', branch)).toBe(head)
  })

  test.each([
    ['an edit', (path) => writeFiles(path, { 'README.md': 'edited' })],
    ['an untracked file', (path) => writeFiles(path, { 'new.txt': 'new' })],
    ['a commit on no branch', (path) => [git(path, 'switch', '--detach'), commit(path, { 'a.txt': 'a' })]],
    [
      'a repo of its own',
      (path) => [makeRepo(undefined, join(path, 'inner')), git(path, 'add', 'inner'), git(path, 'commit', '-m', 'Add')],
    ],
  ])('keeps one with %s', async (_, work) => {
    const { repo, prepare } = project({ remote: false })
    const { path } = await prepare()
    work(path)
    expect([await worktrees.removeIfClean(repo, path), existsSync(path)]).toEqual([false, true])
  })

  test('keeps a folder that is not a task’s worktree', async () => {
    const { repo } = project({ remote: false })
    expect(await worktrees.removeIfClean(repo, repo.path)).toBe(false)
    await expect(worktrees.discard(repo, repo.path)).rejects.toThrow('is a repo, not a worktree')
  })
})

test('diagnose names what would stop the night, and pushes nothing', async () => {
  const { repo, remote } = project()
  const diagnose = (settings) => worktrees.diagnose({ ...repo, ...settings })
  expect(await diagnose()).toBeUndefined()
  expect(git(remote, 'branch')).toBe('* main')
  expect(await diagnose({ path: join(repo.path, 'absent') })).toContain('does not exist')
  expect(await diagnose({ path: scratch() })).toContain('not in a git repo')
  expect(await diagnose({ copy: ['.env'] })).toContain('has no .env')
  expect(await diagnose({ base: 'develop' })).toContain('no branch develop on origin')
  rmSync(remote, { recursive: true })
  expect(await diagnose()).toContain('git fetch failed')
})
