import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { branchOf } from '../../../src/adapters/git/branches.js'
import { worktrees } from '../../../src/adapters/git/worktrees.js'
import { addHook, clone, commit, git, writeFiles } from '../../support/git.js'
import { scratch } from '../../support/scratch.js'
import { project, signal } from './task.js'

const read = (...path) => readFileSync(join(...path), 'utf8')
const isRunning = (pid) => /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout.trim())

describe('a new task', () => {
  test.each([true, false])('starts from the base and leaves the person alone (remote: %s)', async (remote) => {
    const { repo, prepare } = project({ remote })
    const start = git(repo.path, 'rev-parse', 'main')
    git(repo.path, 'switch', '-c', 'mine')
    commit(repo.path, { 'mine.txt': 'mine' })
    writeFiles(repo.path, { 'README.md': 'edited', 'new.txt': 'new' })
    addHook(repo.path, 'post-checkout', 'exit 1')
    const before = git(repo.path, 'status', '--short', '--branch')
    const folder = scratch()

    const checkout = await prepare('fix', folder)

    expect(checkout).toEqual({ repo: 'app', path: join(folder, 'app'), branch: 'shiftledger/fix', start })
    expect(git(checkout.path, 'status', '--short', '--branch')).toBe('## shiftledger/fix')
    expect(git(repo.path, 'status', '--short', '--branch')).toBe(before)
    expect(existsSync(join(repo.path, '.git/FETCH_HEAD'))).toBe(false)
  })

  test('starts from the fresh HEAD of the only remote, whatever their names', async () => {
    const { repo, remote, prepare } = project()
    git(repo.path, 'remote', 'remove', 'origin')
    git(repo.path, 'remote', 'add', 'hub', remote)
    git(remote, 'branch', '-m', 'main', 'trunk')
    const other = clone(remote)
    const newest = commit(other, { 'a.txt': 'a' })
    git(other, 'push')
    expect((await prepare()).start).toBe(newest)
  })

  test('with no repo gets an empty folder', async () => {
    const folder = join(scratch(), 'task')
    expect(await worktrees.prepare(folder, 'fix', [], signal)).toEqual([])
    expect(existsSync(folder)).toBe(true)
  })

  test('gets a valid branch of its own, whatever its id', () => {
    const ids = ['a', 'a/b', 'a b', 'a:b', 'a..b', '.a', 'a.', 'a.lock', 'a@{1}', '???', '-a', 'é', '語'.repeat(100)]
    const branches = ids.map(branchOf)
    for (const branch of branches) expect(git(scratch(), 'check-ref-format', '--branch', branch)).toBe(branch)
    expect(new Set(branches).size).toBe(ids.length)
  })

  test('is prepared while others are, in a repo whose base has just moved', async () => {
    const { remote, prepare } = project()
    const other = clone(remote)
    const newest = commit(other, { 'a.txt': 'a' })
    git(other, 'push')
    const checkouts = await Promise.all(Array.from({ length: 8 }, (_, index) => prepare(`task-${index}`)))
    expect(checkouts.map(({ path }) => git(path, 'rev-parse', 'HEAD'))).toEqual(Array(8).fill(newest))
  })
})

describe('setup and copy', () => {
  test('a failed setup gives its last output and runs again; one that worked does not', async () => {
    const runs = join(scratch(), 'runs')
    const script = `echo >> ${runs}; [ -e half ] || { touch half; seq 5000; echo no network >&2; exit 3; }`
    const { prepare, seal } = project({ remote: false, setup: ['sh', '-c', script] })
    const folder = scratch()
    await expect(prepare('fix', folder)).rejects.toThrow(/exited with 3\.\n….*\n5000\nno network$/s)
    await prepare('fix', folder)
    const checkout = await prepare('fix', folder)
    expect(read(runs)).toBe('\n\n')
    expect((await seal(checkout)).change).toBeUndefined()
  })

  test('a setup that is cut short is ended with its children, and runs again', async () => {
    const script = '[ -e pid ] && exec touch done; sleep 600 & echo $! > new; mv new pid; wait'
    const { repo, prepare } = project({ remote: false, setup: ['sh', '-c', script] })
    const [folder, stop] = [scratch(), new AbortController()]
    const preparing = worktrees.prepare(folder, 'fix', [repo], stop.signal)
    await expect.poll(() => existsSync(join(folder, 'app/pid'))).toBe(true)
    stop.abort()
    await expect(preparing).rejects.toThrow('did not finish')
    await expect.poll(() => isRunning(read(folder, 'app/pid').trim())).toBe(false)
    await prepare('fix', folder)
    expect(existsSync(join(folder, 'app/done'))).toBe(true)
  })

  test('a setup may leave a server running', async () => {
    const { prepare } = project({ remote: false, setup: ['sh', '-c', 'sleep 600 & echo $! > pid'] })
    const pid = read((await prepare()).path, 'pid').trim()
    expect(isRunning(pid)).toBe(true)
    process.kill(Number(pid))
  })

  test('a missing copy file is named, and is copied once it is there', async () => {
    const { repo, prepare } = project({ remote: false, copy: ['.env'] })
    const folder = scratch()
    await expect(prepare('fix', folder)).rejects.toThrow('.env does not exist')
    writeFiles(repo.path, { '.env': 'KEY=1' })
    expect(read((await prepare('fix', folder)).path, '.env')).toBe('KEY=1')
  })

  test('links in a copied folder stay as they are, also at a second try', async () => {
    const { repo, prepare } = project({ remote: false, copy: ['tools', '.env'] })
    const [folder, elsewhere] = [scratch(), scratch()]
    writeFiles(repo.path, { 'tools/real': '' })
    symlinkSync('real', join(repo.path, 'tools/near'))
    symlinkSync(elsewhere, join(repo.path, 'tools/far'))
    await expect(prepare('fix', folder)).rejects.toThrow('.env does not exist')
    writeFiles(repo.path, { '.env': '' })
    const { path } = await prepare('fix', folder)
    expect(['near', 'far'].map((name) => readlinkSync(join(path, 'tools', name)))).toEqual(['real', elsewhere])
  })

  test('copy stays inside the repo', async () => {
    await expect(project({ remote: false, copy: ['a/../../b'] }).prepare()).rejects.toThrow('paths inside the repo')
  })
})

describe('a resumed task', () => {
  test('keeps uncommitted work, in the same folder and in a later shift’s', async () => {
    const { prepare, seal } = project({ setup: ['touch', 'built'] })
    const first = await prepare()
    writeFiles(first.path, { 'half.txt': 'half' })
    expect(await prepare('fix', dirname(first.path))).toEqual(first)
    const later = await prepare()
    expect(git(later.path, 'ls-tree', '--name-only', (await seal(later)).head)).toBe('README.md\nhalf.txt')
  })

  test.each(['the same', 'another'])(
    'finds its commits after its worktree was deleted, in %s folder',
    async (where) => {
      const { prepare } = project({ remote: false })
      const { path } = await prepare()
      const work = commit(path, { 'a.txt': 'a' })
      rmSync(path, { recursive: true })
      expect((await prepare('fix', where === 'another' ? scratch() : dirname(path))).start).toBe(work)
    },
  )

  test('gets a whole worktree after a crash halfway through making one', async () => {
    const { repo, prepare } = project({ remote: false })
    const path = join(scratch(), 'app')
    git(repo.path, 'worktree', 'add', '--no-checkout', '-b', 'shiftledger/fix', path)
    writeFileSync(join(repo.path, '.git/worktrees/app/locked'), 'initializing\n')
    await prepare('fix', dirname(path))
    expect(read(path, 'README.md')).toBe('An example.\n')
  })

  test('does not take its branch from the person', async () => {
    const { repo, prepare } = project({ remote: false })
    git(repo.path, 'switch', '-c', 'shiftledger/fix')
    await expect(prepare()).rejects.toThrow(`checked out at ${repo.path}`)
  })

  test('with no work of its own starts from the current base', async () => {
    const { repo, prepare } = project({ remote: false })
    const { path } = await prepare()
    const newest = commit(repo.path, { 'a.txt': 'a' })
    expect((await prepare('fix', dirname(path))).start).toBe(newest)
  })

  test.each([
    [true, 'merge'],
    [true, 'squash'],
    [false, 'squash'],
  ])('whose work landed starts from the base, and publishes again (remote: %s, %s)', async (remote, method) => {
    const { shared, prepare, finish, merge, publish, poll } = project({ remote, method })
    const first = await finish('fix', { 'a.txt': 'one' })
    await merge(first)
    await merge(await finish('other', { 'a.txt': 'two' }))
    const checkout = await prepare()
    expect(read(checkout.path, 'a.txt')).toBe('two')
    writeFiles(checkout.path, { 'b.txt': 'b' })
    const second = await publish(checkout)
    expect(second).toMatchObject({ from: git(shared, 'rev-parse', 'main'), files: 1 })
    expect([(await poll(first)).state, (await poll(second)).state]).toEqual(['merged', 'open'])
  })

  test('follows its branch on the remote, unless it has commits that are not there', async () => {
    const { repo, remote, prepare, finish } = project()
    const { path, branch, head } = await finish('fix', { 'a.txt': 'a' })
    const other = clone(remote)
    const [elsewhere] = await worktrees.prepare(scratch(), 'fix', [{ ...repo, path: other }], signal)
    expect(elsewhere.start).toBe(head)
    const pushed = commit(elsewhere.path, { 'b.txt': 'b' })
    git(other, 'push', 'origin', branch)
    expect((await prepare('fix', dirname(path))).start).toBe(pushed)

    commit(elsewhere.path, { 'c.txt': 'c' })
    git(other, 'push', 'origin', branch)
    const unpushed = commit(path, { 'd.txt': 'd' })
    expect((await prepare('fix', dirname(path))).start).toBe(unpushed)
  })
})

describe('a checkout', () => {
  test('is of the commit or of its merge, is prepared, and is discarded whatever it holds', async () => {
    const { repo, finish } = project({ remote: false, setup: ['touch', 'built'] })
    const { head } = await finish('fix', { 'a.txt': 'a' })
    commit(repo.path, { 'b.txt': 'b' })
    const folder = scratch()
    const has = (file) => existsSync(join(folder, 'app', file))

    const plain = await worktrees.checkOut(folder, repo, head, false, signal)
    expect(plain).toEqual({ repo: 'app', path: join(folder, 'app'), branch: null, start: head })
    expect(['a.txt', 'b.txt', 'built'].map(has)).toEqual([true, false, true])
    await worktrees.checkOut(folder, repo, head, true, signal)
    expect(['a.txt', 'b.txt', 'built'].map(has)).toEqual([true, true, true])

    await worktrees.discard(repo, plain.path)
    expect(has('.')).toBe(false)
    expect(git(repo.path, 'worktree', 'list')).not.toContain(folder)
  })

  test('of a merge that conflicts names the files', async () => {
    const { repo, finish } = project({ remote: false })
    const { head } = await finish('fix', { 'a.txt': 'a' })
    commit(repo.path, { 'a.txt': 'b' })
    await expect(worktrees.checkOut(scratch(), repo, head, true, signal)).rejects.toThrow('conflicts in a.txt')
  })

  test('fetches a commit that another host published', async () => {
    const { repo, remote, finish } = project()
    const here = { ...repo, path: clone(remote) }
    const { head } = await finish('fix', { 'a.txt': 'a' })
    expect(read((await worktrees.checkOut(scratch(), here, head, false, signal)).path, 'a.txt')).toBe('a')
  })
})

describe('two Minds with one repo and one task id', () => {
  function twoMinds() {
    const { repo } = project({ remote: false })
    const [first, second] = [scratch(), scratch()]
    const prepare = async (mind) => (await worktrees.prepare(scratch(), 'fix', [{ ...repo, mind }], signal))[0]
    return { repo, first, second, prepare }
  }

  test('the second is refused while the first has a worktree or unmerged work, and no longer', async () => {
    const { repo, first, second, prepare } = twoMinds()
    const { path } = await prepare(first)
    await expect(prepare(second)).rejects.toThrow(`the Mind ${first} has a task of the same id`)

    commit(path, { 'a.txt': 'a' })
    expect(await worktrees.removeIfClean(repo, path)).toBe(true)
    await expect(prepare(second)).rejects.toThrow('holds its unmerged work')

    git(repo.path, 'merge', 'shiftledger/fix')
    await prepare(second)
  })

  test('of two that start at once, one is refused', async () => {
    const { first, second, prepare } = twoMinds()
    const results = await Promise.allSettled([prepare(first), prepare(second)])
    expect(results.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['branch-in-use'])
  })

  test('a Mind that was moved still finds its work', async () => {
    const { first, second, prepare } = twoMinds()
    writeFiles((await prepare(first)).path, { 'half.txt': 'half' })
    rmSync(first, { recursive: true })
    expect(read((await prepare(second)).path, 'half.txt')).toBe('half')
  })
})

test.each([
  [['sh', '-c', 'echo No space left on device; exit 1'], 'setup-failed'],
  [['sh', '-c', 'no-such-installer'], 'no-program'],
  [['no-such-installer'], 'no-program'],
])('a setup of %j fails as %s', async (setup, code) => {
  await expect(project({ remote: false, setup }).prepare()).rejects.toMatchObject({ code })
})
