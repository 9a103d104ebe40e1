import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { clone, commit, git, writeFiles } from '../../support/git.js'
import { project } from './task.js'

const twoFiles = { 'fix.txt': 'fix\n', 'extra.txt': 'extra\n' }

test('a squash by hand that left a file out is seen, and the next worker starts without that file', async () => {
  const { repo, finish, poll, prepare } = project()
  const change = await finish('fix', twoFiles)
  const squash = commit(repo.path, { 'fix.txt': 'fix\n' })
  git(repo.path, 'push', '-q')

  expect(await poll(change)).toMatchObject({ state: 'open', partlyLanded: squash, behindBy: [squash] })
  expect(existsSync(join((await prepare()).path, 'extra.txt'))).toBe(false)
})

test('a branch that a person rewrote elsewhere is resumed as they left it', async () => {
  const { remote, finish, poll, prepare } = project()
  const change = await finish('fix', twoFiles)
  const theirs = clone(remote)
  const tidied = commit(theirs, { 'fix.txt': 'fix\n' })
  git(theirs, 'push', '-qf', 'origin', `HEAD:${change.branch}`)

  expect((await poll(change)).unpushed).toBeUndefined()
  expect((await prepare()).start).toBe(tidied)
})

test('a commit on the local branch alone is seen', async () => {
  const { finish, poll } = project()
  const change = await finish('fix', twoFiles)
  const mine = commit(change.path, { 'mine.txt': 'mine\n' })

  expect(await poll(change)).toMatchObject({ head: change.head, unpushed: mine })
})

test('a merge that was taken off the base is seen', async () => {
  const { repo, finish, poll, merge } = project({ remote: false })
  const change = await finish('fix', twoFiles)
  const merged = { ...change, merge: await merge(change) }
  expect((await poll(merged)).mergeDropped).toBeUndefined()
  git(repo.path, 'reset', '-q', '--hard', 'HEAD^')

  expect((await poll(merged)).mergeDropped).toBe(true)
})

test('with no remote, a merge waits for an edit, a lock or a rebase, and disturbs none', async () => {
  const { repo, finish, merge } = project({ remote: false })
  const before = commit(repo.path, { 'mine.txt': 'mine\n' })
  const change = await finish('fix', twoFiles)
  const expectWait = async () => {
    expect(await merge(change)).toMatchObject({ code: 'checkout-busy' })
    expect(git(repo.path, 'rev-parse', 'main')).toBe(before)
  }
  for (const file of ['fix.txt', '.git/index.lock']) {
    writeFiles(repo.path, { [file]: 'mine' })
    await expectWait()
    expect(readFileSync(join(repo.path, file), 'utf8')).toBe('mine')
    rmSync(join(repo.path, file))
  }
  expect(() => git(repo.path, 'rebase', '--exec', 'false', 'HEAD^')).toThrow()
  await expectWait()
  git(repo.path, 'rebase', '--abort')

  expect(await merge(change)).toHaveProperty('commit')
})

test("with no remote, a task's branch is not updated under a person who has it checked out", async () => {
  const { repo, forge, finish } = project({ remote: false })
  const change = await finish('fix', twoFiles)
  commit(repo.path, { 'mine.txt': 'mine\n' })
  git(repo.path, 'worktree', 'remove', change.path)
  git(repo.path, 'switch', '-q', change.branch)

  await expect(forge.update(repo, change)).rejects.toMatchObject({ code: 'checkout-busy' })
  expect(git(repo.path, 'rev-parse', 'HEAD')).toBe(change.head)
})
