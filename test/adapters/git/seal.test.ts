import { appendFileSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { committerEnv } from '../../../src/adapters/environment.js'
import { readRecord, writeRecord } from '../../../src/adapters/git/worktree-state.js'
import { worktrees } from '../../../src/adapters/git/worktrees.js'
import { clone, commit, git, gitWith, writeFiles } from '../../support/git.js'
import { asWorker, project } from './task.js'

const filesOf = (path, { from, head }) => git(path, 'diff', '--name-only', from, head).split('\n')

test('what a worker left is committed and measured, once', async () => {
  const { prepare, seal } = project({ files: { 'a.txt': '1\n', 'gone.txt': '2\n', x: '3\n' }, check: ['true'] })
  const checkout = await prepare()
  for (const file of ['gone.txt', 'x']) rmSync(join(checkout.path, file))
  writeFiles(checkout.path, { 'a.txt': '4\n5\n', ':odd *name\n': '6\n', 'x/y': '7\n' })

  const sealed = await seal(checkout)

  const head = git(checkout.path, 'rev-parse', 'HEAD')
  const where = { repo: 'app', branch: 'shiftledger/fix', base: 'main', from: checkout.start, head }
  expect(sealed).toEqual({
    head,
    change: { ...where, files: 5, insertions: 4, deletions: 3, checkedBy: 'command', landed: false },
  })
  expect(git(checkout.path, 'status', '--short')).toBe('')
  expect(await seal(checkout)).toEqual(sealed)
})

test('a missing identity does not stop our commits', async () => {
  const { repo, prepare, publish, merge } = project({ remote: false })
  git(repo.path, 'config', 'user.useConfigOnly', 'true')
  vi.stubEnv('GIT_CONFIG_GLOBAL', '/dev/null')
  onTestFinished(() => vi.unstubAllEnvs())
  const checkout = await prepare()
  writeFiles(checkout.path, { 'a.txt': 'a' })
  await merge(await publish(checkout))
  expect(git(repo.path, 'log', '--format=%an: %s', `${checkout.start}..main`)).toBe(
    'shiftledger: Fix it\nshiftledger: Finish the task',
  )
})

test('settings that the environment gives git hold for our commands too', async () => {
  const { repo, prepare, seal } = project()
  const settings = { COUNT: '1', KEY_0: 'author.name', VALUE_0: 'From the environment' }
  for (const [name, value] of Object.entries(settings)) vi.stubEnv(`GIT_CONFIG_${name}`, value)
  onTestFinished(() => vi.unstubAllEnvs())
  const checkout = await prepare()
  writeFiles(checkout.path, { 'a.txt': 'a' })
  const { head } = await seal(checkout)
  expect(git(repo.path, 'log', '-1', '--format=%an', head)).toBe('From the environment')
})

describe('what came with copy and setup', () => {
  const furnished = async () => {
    const setup = ['sh', '-c', 'mkdir gen; touch gen/built; echo 2 | tee lock > other-lock']
    const made = project({ remote: false, files: { lock: '1', 'other-lock': '1' }, copy: ['./.env'], setup })
    writeFiles(made.repo.path, { '.env': 'KEY=1' })
    return { ...made, checkout: await made.prepare() }
  }

  test('is left out even when staged, unlike the worker’s files beside it', async () => {
    const { checkout, seal } = await furnished()
    writeFiles(checkout.path, { 'gen/mine': 'mine', 'other-lock': '3' })
    git(checkout.path, 'add', '--all')
    expect(filesOf(checkout.path, (await seal(checkout)).change)).toEqual(['gen/mine', 'other-lock'])
  })

  test('is kept and named once changed, also in a later shift, while work in a copied folder lands', async () => {
    const files = { 'config/defaults': '1', '.gitignore': 'ignored/\n' }
    const setup = ['sh', '-c', 'test -e made || touch made']
    const { repo, prepare, seal } = project({ remote: false, files, copy: ['config', 'keys', 'ignored'], setup })
    const secrets = { 'config/local': 'KEY=1', 'config/same': 'KEY=1', 'keys/a': 'KEY=1', 'ignored/a': 'KEY=1' }
    writeFiles(repo.path, { ...secrets, 'config/defaults': 'the person’s edit' })
    const first = await prepare()
    for (const file of ['config/defaults', 'config/new', 'config/local', 'keys/b', 'ignored/a', 'made'])
      appendFileSync(join(first.path, file), '2')

    const later = await prepare()
    const { change, leftOut } = await seal(later)

    expect(filesOf(later.path, change)).toEqual(['config/defaults', 'config/new'])
    expect(git(later.path, 'show', 'HEAD:config/defaults')).toBe('12')
    expect(leftOut.files.map(({ path }) => path)).toEqual(['config/local', 'ignored/', 'keys/b', 'made'])
    expect(readFileSync(join(later.path, 'config/local'), 'utf8')).toBe('KEY=12')
    expect(await worktrees.removeIfClean(repo, later.path)).toBe(false)
  })

  test('is left out by a record that has no stamps', async () => {
    const { checkout, seal } = await furnished()
    await writeRecord(checkout.path, { ...(await readRecord(checkout.path)), stamps: undefined })
    expect(await seal(checkout)).toEqual({ head: checkout.start })
  })

  test('is not published when the worker committed a copy file', async () => {
    const { checkout, seal } = await furnished()
    commit(checkout.path, { '.env': 'KEY=1' })
    await expect(seal(checkout)).rejects.toThrow('The worker committed .env')
  })
})

describe('a worker that left its branch', () => {
  test.each([['--create=side'], ['--detach']])('with %s still has its work sealed', async (how) => {
    const { prepare, seal } = project({ remote: false })
    const checkout = await prepare()
    git(checkout.path, 'switch', how)
    commit(checkout.path, { 'a.txt': 'a' })
    writeFiles(checkout.path, { 'b.txt': 'b' })
    git(checkout.path, 'add', 'b.txt')
    const { head, change } = await seal(checkout)
    expect(filesOf(checkout.path, change)).toEqual(['a.txt', 'b.txt'])
    expect(git(checkout.path, 'rev-parse', checkout.branch)).toBe(head)
  })

  test('to look at an older commit loses nothing', async () => {
    const { prepare, seal } = project({ remote: false })
    const checkout = await prepare()
    const work = commit(checkout.path, { 'a.txt': 'a' })
    git(checkout.path, 'switch', '--detach', 'main')
    expect((await seal(checkout)).head).toBe(work)
  })

  test('with commits on both sides is refused', async () => {
    const { prepare, seal } = project({ remote: false })
    const checkout = await prepare()
    commit(checkout.path, { 'a.txt': 'a' })
    git(checkout.path, 'switch', '--create=side', 'main')
    commit(checkout.path, { 'b.txt': 'b' })
    await expect(seal(checkout)).rejects.toThrow('commits both on shiftledger/fix and on side')
  })
})

test.each([
  ['a merge half done', ['merge', 'main'], false],
  ['a rebase half done', ['rebase', 'main'], false],
  ['conflicts (a.txt)', ['merge', '--squash', 'main'], false],
  ['conflict markers', ['merge', '--squash', 'main'], true],
])('%s: nothing is committed', async (what, command, staged) => {
  const { repo, prepare, seal } = project({ remote: false })
  const checkout = await prepare()
  const work = commit(checkout.path, { 'a.txt': 'ours' })
  commit(repo.path, { 'a.txt': 'theirs' })
  expect(() => git(checkout.path, ...command)).toThrow()
  if (staged) git(checkout.path, 'add', '--all')
  await expect(seal(checkout)).rejects.toThrow(`The worker left ${what}`)
  expect(git(repo.path, 'rev-parse', checkout.branch)).toBe(work)
})

describe('a worker and the base', () => {
  const landOthersWork = (remote) => {
    const other = clone(remote)
    commit(other, { 'other.txt': 'other' }, 'Another task', committerEnv('lease-2'))
    git(other, 'push')
  }

  test('one that only pulled changed nothing, though it pulled another worker’s commit', async () => {
    const { remote, prepare, seal } = project()
    const checkout = await prepare()
    landOthersWork(remote)
    gitWith(asWorker, checkout.path, 'pull', '--ff-only', 'origin', 'main')
    expect((await seal(checkout)).change).toBeUndefined()
  })

  test('one that pushed to the base has a change, which is seen as merged', async () => {
    const { remote, prepare, publish, poll } = project()
    const checkout = await prepare()
    commit(checkout.path, { 'a.txt': 'a' }, 'Mine', asWorker)
    landOthersWork(remote)
    gitWith(asWorker, checkout.path, 'pull', '--rebase', 'origin', 'main')
    git(checkout.path, 'push', 'origin', 'HEAD:main')
    const change = await publish(checkout)
    expect(filesOf(checkout.path, change)).toEqual(['a.txt'])
    expect((await poll(change)).merge.commit).toBe(git(remote, 'rev-parse', 'main'))
  })

  test('so has one that only merged what an earlier session had published', async () => {
    const { repo, prepare, publish, seal } = project()
    const checkout = await prepare()
    writeFiles(checkout.path, { 'a.txt': 'a' })
    const { head } = await publish(checkout)
    await worktrees.removeIfClean(repo, checkout.path)
    await prepare('fix', dirname(checkout.path))
    git(checkout.path, 'push', 'origin', 'HEAD:main')
    expect((await seal(checkout)).change).toMatchObject({ head, landed: true })
  })

  test('so has one that had its work squashed, and then deleted its branch', async () => {
    const { repo, prepare, publish, poll } = project({ remote: false })
    const checkout = await prepare()
    const work = commit(checkout.path, { 'a.txt': 'a' }, 'Mine', asWorker)
    const squashed = commit(repo.path, { 'a.txt': 'a' }, 'Squashed')
    git(checkout.path, 'switch', '--detach', 'main')
    git(checkout.path, 'branch', '-D', checkout.branch)
    const change = await publish(checkout)
    expect([change.head, (await poll(change)).merge.commit]).toEqual([work, squashed])
  })
})

describe('a commit of the person’s', () => {
  test.each([['rebase'], ['merge']])('that a worker’s %s took in holds the task until it is pushed', async (how) => {
    const { repo, prepare, seal } = project()
    commit(repo.path, { 'wip.txt': 'private' })
    const checkout = await prepare()
    commit(checkout.path, { 'a.txt': 'a' }, 'Fix', asWorker)
    gitWith(asWorker, checkout.path, how, 'main')
    await expect(seal(checkout)).rejects.toThrow('a commit of your local branch main')
    rmSync(checkout.path, { recursive: true })
    const retried = await prepare()
    await expect(seal(retried)).rejects.toThrow('a commit of your local branch main')
    git(repo.path, 'push')
    expect(filesOf(retried.path, (await seal(retried)).change)).toEqual(['a.txt'])
  })

  test.each([[true], [false]])('that they gave the task’s branch does not (remote: %s)', async (remote) => {
    const { repo, prepare, publish, seal } = project({ remote })
    const checkout = await prepare()
    writeFiles(checkout.path, { 'a.txt': 'a' })
    await publish(checkout)
    git(repo.path, 'switch', '--create=mine', checkout.branch)
    for (const file of ['b.txt', 'c.txt']) commit(repo.path, { [file]: file })
    if (remote) git(repo.path, 'push', 'origin', `mine:${checkout.branch}`)
    gitWith(remote ? asWorker : {}, checkout.path, 'merge', 'mine')
    gitWith(asWorker, checkout.path, 'switch', '--detach', 'main')
    gitWith(asWorker, checkout.path, 'switch', checkout.branch)
    expect(filesOf(checkout.path, (await seal(checkout)).change)).toEqual(['a.txt', 'b.txt', 'c.txt'])
  })
})
