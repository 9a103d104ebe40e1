import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { addHook, clone, commit, git, protectMain, writeFiles } from '../../support/git.js'
import { project } from '../git/task.js'

describe('a merge made by hand', () => {
  test.each([
    ['a merge commit', true, ({ head }) => [['merge', '--no-edit', head]]],
    ['a fast-forward', false, ({ head }) => [['merge', '--ff-only', head]]],
    [
      'a squash',
      true,
      ({ head }) => [
        ['merge', '--squash', head],
        ['commit', '-m', 'Squashed'],
      ],
    ],
    ['a rebase', true, ({ from, head }) => [['cherry-pick', `${from}..${head}`]]],
  ])('as %s is found after its branch is gone, and is reverted whole', async (_, baseMoved, commands) => {
    const { repo, remote, forge, finish, poll } = project()
    const change = await finish('fix', { 'a.txt': 'a' }, { 'b.txt': 'b' })
    const person = clone(remote)
    if (baseMoved) commit(person, { 'README.md': 'Moved.' })
    const before = git(person, 'rev-parse', 'HEAD')
    for (const args of commands(change)) git(person, ...args)
    const [landing, at] = git(person, 'log', '-1', '--format=%H %cI').split(' ')
    commit(person, { 'later.txt': 'later' })
    git(person, 'push', 'origin', 'main', `:${change.branch}`)

    expect((await poll(change)).merge).toEqual({ commit: landing, at: new Date(at).toISOString(), revertedBy: null })
    await forge.revert(repo, change, landing)
    expect(git(remote, 'diff', '--name-only', before, 'main')).toBe('later.txt')
  })

  test('as a squash is still found after git revert undid it', async () => {
    const { repo, finish, poll } = project({ remote: false })
    const change = await finish('fix', { 'a.txt': 'a' })
    const squashed = commit(repo.path, { 'a.txt': 'a' }, 'Squashed')
    git(repo.path, 'revert', '--no-edit', 'HEAD')
    expect((await poll(change)).merge).toMatchObject({
      commit: squashed,
      revertedBy: git(repo.path, 'rev-parse', 'HEAD'),
    })
  })

  test('is not imagined from part of the change, a reset branch or a deleted one', async () => {
    const { repo, finish, poll } = project({ remote: false })
    const change = await finish('fix', { 'a.txt': 'a', 'b.txt': 'b' })
    commit(repo.path, { 'a.txt': 'a' })
    expect((await poll(change)).state).toBe('open')
    git(change.path, 'reset', '--hard', 'main')
    expect((await poll(change)).state).toBe('open')
    git(repo.path, 'update-ref', '-d', `refs/heads/${change.branch}`)
    expect((await poll(change)).state).toBe('closed')
  })
})

describe('with no remote', () => {
  test('a merge keeps the person’s edits, and is refused while one is in its way', async () => {
    const { repo, finish, merge } = project({ remote: false })
    git(repo.path, 'config', 'merge.autoStash', 'true')
    const [clear, blocked] = [await finish('one', { 'a.txt': 'a' }), await finish('two', { 'README.md': 'Theirs.' })]
    writeFiles(repo.path, { 'README.md': 'Mine.' })
    const { commit: landed } = await merge(clear)
    expect((await merge(blocked, false)).refused).toMatch(/would be overwritten.*README\.md/s)
    expect([git(repo.path, 'rev-parse', 'HEAD'), git(repo.path, 'status', '--short')]).toEqual([landed, ' M README.md'])
    expect(readFileSync(join(repo.path, 'README.md'), 'utf8')).toBe('Mine.')
  })

  test('merges at the same moment all land, while the person is on another branch', async () => {
    const { repo, finish, merge } = project({ remote: false })
    git(repo.path, 'switch', '-c', 'mine')
    const changes = await Promise.all(['a', 'b', 'c'].map((name) => finish(name, { [name]: name })))
    await Promise.all(changes.map((change) => merge(change, false)))
    expect(git(repo.path, 'ls-tree', '--name-only', 'main')).toBe('README.md\na\nb\nc')
    expect(git(repo.path, 'status', '--short', '--branch')).toBe('## mine')
  })
})

test.each([
  ['batches/night.md', 'README.md\na.txt\nbatches', 'commit'],
  ['code.txt', 'README.md\ncode.txt', 'refused'],
])('when a commit to %s wins the race for the base', async (file, tree, outcome) => {
  const { repo, remote, finish, merge } = project({ isMind: true })
  const change = await finish('fix', { 'a.txt': 'a' })
  const other = clone(remote)
  commit(other, { [file]: 'x' })
  addHook(repo.path, 'pre-push', `rm "$0"; unset GIT_DIR; git -C '${other}' push --quiet`)
  expect(Object.keys(await merge(change))).toEqual([outcome])
  expect(git(remote, 'ls-tree', '--name-only', 'main')).toBe(tree)
})

test('a protected base refuses a merge and a revert, in the remote’s words', async () => {
  const { repo, remote, forge, finish, merge } = project()
  const first = await finish('one', { 'a.txt': 'a' })
  const landed = await merge(first)
  protectMain(remote)
  expect((await merge(await finish('two', { 'b.txt': 'b' }))).refused).toContain('main is protected')
  await expect(forge.revert(repo, first, landed.commit)).rejects.toThrow(/main is protected.*ready as commit/s)
})

test('a branch that someone else wrote to is never overwritten', async () => {
  const { remote, prepare, publish } = project()
  const checkout = await prepare()
  const other = clone(remote)
  const theirs = commit(other, { 'theirs.txt': 'theirs' })
  git(other, 'push', 'origin', `HEAD:${checkout.branch}`)
  writeFiles(checkout.path, { 'a.txt': 'a' })
  await expect(publish(checkout)).rejects.toThrow('a push is never forced')
  expect(git(remote, 'rev-parse', checkout.branch)).toBe(theirs)
})

test('a title is one line of text', async () => {
  const { repo, forge, finish } = project({ remote: false })
  const title = '--amend $(date)\n\nLedger-Head: night 1 abc'
  await forge.merge(repo, await finish('fix', { 'a.txt': 'a' }), { title, upToDate: true })
  expect(git(repo.path, 'log', '-1', '--format=%s|%(trailers)')).toBe('--amend $(date) Ledger-Head: night 1 abc|')
})
