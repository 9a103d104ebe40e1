import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { worktrees } from '../../../src/adapters/git/worktrees.js'
import { commit, git, gitWith } from '../../support/git.js'
import { asWorker, project } from './task.js'

/** A project whose main ends in a commit that `drop` takes away again. */
function leaking(settings = {}) {
  const made = project(settings)
  const { repo, remote, shared } = made
  const setMain = (to) => {
    git(repo.path, 'reset', '--hard', to)
    if (remote) git(repo.path, 'push', '--force', 'origin', 'main')
  }
  const leak = commit(repo.path, { 'secret.txt': 'key\n' }, 'Leak')
  setMain(leak)
  const onMain = () => ({
    files: git(shared, 'ls-tree', '--name-only', 'main').split('\n'),
    hasLeak: git(shared, 'rev-list', 'main').includes(leak),
  })
  return { ...made, leak, setMain, drop: () => setMain(`${leak}^`), onMain }
}

const onlyTheWork = { files: ['README.md', 'a.txt'], hasLeak: false }

describe('a commit that is dropped while the worker runs', () => {
  test.each([true, false])('is neither published nor merged (remote: %s)', async (remote) => {
    const { repo, prepare, publish, merge, drop, onMain, leak } = leaking({ remote })
    const checkout = await prepare()
    commit(checkout.path, { 'a.txt': 'a' }, 'Mine', asWorker)
    drop()
    rmSync(join(repo.path, '.git/logs/refs'), { recursive: true })
    const change = await publish(checkout)
    expect(git(repo.path, 'rev-list', change.head)).not.toContain(leak)
    expect(git(repo.path, 'log', '-1', '--format=%s', change.head)).toBe('Mine')
    await merge(change)
    expect(onMain()).toEqual(onlyTheWork)
  })

  test('is no change by a worker that did nothing', async () => {
    const { prepare, seal, drop } = leaking()
    const checkout = await prepare()
    drop()
    expect((await seal(checkout)).change).toBeUndefined()
  })

  test('holds work that needs it', async () => {
    const { prepare, seal, drop } = leaking()
    const checkout = await prepare()
    commit(checkout.path, { 'secret.txt': 'other key\n' })
    drop()
    await expect(seal(checkout)).rejects.toThrow(/which main has dropped, and conflicts without that in secret.txt/)
  })

  test('is known again after the worker’s rebase has copied it', async () => {
    const { repo, prepare, seal, drop, setMain } = leaking()
    const checkout = await prepare()
    commit(checkout.path, { 'a.txt': 'a' })
    drop()
    setMain(commit(repo.path, { 'b.txt': 'b' }))
    gitWith(asWorker, checkout.path, 'rebase', 'origin/main')
    await expect(seal(checkout)).rejects.toThrow('a copy of a commit that main has dropped')
  })
})

describe('a commit that is dropped after the branch was published', () => {
  test.each(['merge', 'squash'])('stays out of an update and a %s', async (method) => {
    const { repo, forge, finish, poll, merge, drop, onMain } = leaking({ method })
    const change = await finish('fix', { 'a.txt': 'a' })
    drop()
    expect(await poll(change)).toMatchObject({ behind: true, droppedHistory: 'present' })
    expect(await merge(change)).toEqual({ refused: 'it is behind main' })
    const updated = { ...change, head: await forge.update(repo, change) }
    expect(await poll(updated)).toMatchObject({ behind: false, droppedHistory: 'undone' })
    const { commit: landed } = await merge(updated)
    expect(onMain()).toEqual(onlyTheWork)
    expect((await poll(updated)).merge.commit).toBe(landed)
  })

  test('stays out of a person’s merge, which is then seen', async () => {
    const { finish, poll, merge, drop, onMain } = leaking()
    const change = await finish('fix', { 'a.txt': 'a' })
    drop()
    const { commit: landed } = await merge(change, false)
    expect(onMain()).toEqual(onlyTheWork)
    expect((await poll(change)).merge?.commit).toBe(landed)
  })

  test('is gone from the worktree of a later shift', async () => {
    const { repo, finish, prepare, publish, merge, drop, onMain } = leaking()
    await worktrees.removeIfClean(repo, (await finish('fix', { 'a.txt': 'a' })).path)
    drop()
    const checkout = await prepare()
    expect(git(checkout.path, 'ls-files')).toBe('README.md\na.txt')
    await merge(await publish(checkout))
    expect(onMain()).toEqual(onlyTheWork)
  })

  test('refuses even a person’s merge of work that needs it', async () => {
    const { finish, merge, drop } = leaking()
    const change = await finish('fix', { 'secret.txt': 'other key\n' })
    drop()
    expect((await merge(change, false)).refused).toContain('which main has dropped')
  })

  test('is not undone on a base that took it back', async () => {
    const { repo, forge, finish, merge, drop, setMain, leak } = leaking()
    const change = await finish('fix', { 'a.txt': 'a' })
    drop()
    const head = await forge.update(repo, change)
    setMain(leak)
    expect((await merge({ ...change, head })).refused).toContain('dropped and took back')
  })
})
