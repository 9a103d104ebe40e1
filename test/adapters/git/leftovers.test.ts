import { existsSync, renameSync, rmSync, symlinkSync, truncateSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { worktrees } from '../../../src/adapters/git/worktrees.js'
import { limits } from '../../../src/limits.js'
import { addRemote, clone, commit, git, gitWith, makeRepo, writeFiles } from '../../support/git.js'
import { asWorker, project } from './task.js'

async function working(settings = {}) {
  const made = project({ remote: false, files: { '.gitignore': 'node_modules/\n*.log\n' }, ...settings })
  const checkout = await made.prepare()
  return { ...made, checkout, path: checkout.path, sealed: () => made.seal(checkout) }
}

const changed = (path, { from, head }) => git(path, 'diff', '--name-only', from, head).split('\n')
const named = ({ files }) => files.map(({ path }) => path)

function dump(path) {
  writeFiles(path, { 'dump.bin': '' })
  truncateSync(join(path, 'dump.bin'), limits.newFileBytes + 1)
}

describe('what is left out is kept and named', () => {
  test('of a worker that did not commit: links out, huge files and build output, staged or not', async () => {
    const { repo, path, sealed } = await working()
    writeFiles(path, { 'a b.txt': 'a', 'dist/a.js': 'a', 'dist/b.js': 'b' })
    symlinkSync(repo.path, join(path, 'node_modules'))
    symlinkSync('a b.txt', join(path, 'inside'))
    git(path, 'add', 'node_modules')
    dump(path)
    const result = await sealed()
    expect(changed(path, result.change)).toEqual(['a b.txt', 'inside'])
    expect(named(result.leftOut)).toEqual(['dist/', 'dump.bin', 'node_modules'])
    expect(await sealed()).toEqual(result)
    expect(await worktrees.removeIfClean(repo, path)).toBe(false)
  })

  test('of one that did: all that is untracked, until a worker adds it', async () => {
    const { path, prepare, seal, sealed } = await working()
    commit(path, { 'a.txt': 'a' }, 'Mine', asWorker)
    writeFiles(path, { 'a.txt': 'edited', 'forgotten.js': 'f', 'notes.txt': 'n' })
    expect(named((await sealed()).leftOut)).toEqual(['forgotten.js', 'notes.txt'])
    expect(git(path, 'show', 'HEAD:a.txt')).toBe('edited')

    const again = await prepare('fix', dirname(path))
    git(path, 'add', 'forgotten.js')
    writeFiles(path, { 'b.txt': 'b' })
    const { change, leftOut } = await seal(again)
    expect([changed(path, change), named(leftOut)]).toEqual([['a.txt', 'b.txt', 'forgotten.js'], ['notes.txt']])
  })

  test('and is for a person to judge if the worker left edits uncommitted too', async () => {
    const { path, sealed } = await working({ files: { 'guide.md': 'guide' } })
    commit(path, { 'a.txt': 'a' }, 'Mine', asWorker)
    writeFiles(path, { 'notes.txt': 'n' })
    expect((await sealed()).change.debris).toBeUndefined()

    renameSync(join(path, 'guide.md'), join(path, 'manual.md'))
    const result = await sealed()
    expect(result.change.debris).toMatchObject([{ path: 'manual.md' }, { path: 'notes.txt' }])
    expect(await sealed()).toEqual(result)
  })

  test('an ignored file is the worker’s unless setup made it or it is a cache', async () => {
    const { repo, path, sealed } = await working({ setup: ['touch', 'setup.log'] })
    writeFiles(path, { 'node_modules/x/index.js': 'x', 'results.log': 'r' })
    expect(named((await sealed()).leftOut)).toEqual(['results.log'])
    expect(await worktrees.removeIfClean(repo, path)).toBe(false)
    rmSync(join(path, 'results.log'))
    expect(await worktrees.removeIfClean(repo, path)).toBe(true)
  })
})

test('debris that the worker committed is named in the change', async () => {
  const { path, sealed } = await working()
  symlinkSync('../elsewhere', join(path, 'node_modules'))
  git(path, 'add', 'node_modules')
  commit(path, { 'a.txt': 'a' })
  expect((await sealed()).change.debris).toEqual([{ path: 'node_modules', why: 'a link out of the repo' }])
})

const nest = (path) => makeRepo(undefined, join(path, 'inner'))
const commitAll = (path) => [git(path, 'add', '--all'), git(path, 'commit', '-m', 'All')]
const aside = (path, how) => [
  git(path, 'switch', how),
  commit(path, { 'a.txt': 'a' }),
  git(path, 'switch', 'shiftledger/fix'),
]

test.each([
  [
    'dump.bin, a file of 21 MB',
    (path) => [dump(path), commitAll(path), git(path, 'rm', 'dump.bin'), commit(path, { 'a.txt': 'a' })],
  ],
  ['a repo of its own at inner/', nest],
  ['a repo of its own at inner in', (path) => [clone(makeRepo(), join(path, 'inner')), commitAll(path)]],
  ['changes in stash@{0}', (path) => [writeFiles(path, { 'a.txt': 'a' }), gitWith(asWorker, path, 'stash', '-u')]],
  ['on the branch side', (path) => aside(path, '--create=side')],
  ['on no branch', (path) => aside(path, '--detach')],
  ['was deleted', (path) => [commit(path, { 'a.txt': 'a' }), rmSync(path, { recursive: true })]],
  ['no longer the worktree', (path) => [renameSync(join(path, '.git'), `${path}.git`), git(path, 'init')]],
])('held: %s', async (what, work) => {
  const { path, sealed } = await working()
  work(path)
  await expect(sealed()).rejects.toMatchObject({ code: 'unsealable', message: expect.stringContaining(what) })
})

test('work in a submodule is held until its remote has it', async () => {
  const lib = addRemote(makeRepo())
  const { repo, prepare, seal } = project({ remote: false })
  const local = ['-c', 'protocol.file.allow=always']
  git(repo.path, ...local, 'submodule', 'add', lib, 'lib')
  commitAll(repo.path)
  const checkout = await prepare()
  const inside = join(checkout.path, 'lib')
  expect(existsSync(join(inside, 'README.md'))).toBe(true)

  writeFiles(inside, { 'README.md': 'edited' })
  await expect(seal(checkout)).rejects.toThrow('lib/README.md uncommitted in the submodule lib')
  commitAll(inside)
  await expect(seal(checkout)).rejects.toThrow('nobody can fetch, in the repo at lib')
  expect(await worktrees.removeIfClean(repo, checkout.path)).toBe(false)
  git(inside, 'push', 'origin', 'HEAD:refs/heads/fix')
  expect(changed(checkout.path, (await seal(checkout)).change)).toEqual(['lib'])

  git(checkout.path, 'update-index', '--cacheinfo', `160000,${'1'.repeat(40)},lib`)
  git(checkout.path, 'commit', '-m', 'Point at nothing')
  rmSync(inside, { recursive: true })
  writeFiles(inside, { '.keep': '' })
  await expect(seal(checkout)).rejects.toThrow('not found on its remote')
})

test('a submodule that a merge of the base left behind is not rolled back', async () => {
  const lib = addRemote(makeRepo())
  const { repo, prepare, seal } = project({ remote: false })
  git(repo.path, '-c', 'protocol.file.allow=always', 'submodule', 'add', lib, 'lib')
  commitAll(repo.path)
  const checkout = await prepare()
  commit(join(repo.path, 'lib'), { 'new.txt': 'new' })
  git(join(repo.path, 'lib'), 'push')
  commitAll(repo.path)
  commit(checkout.path, { 'a.txt': 'a' }, 'Fix', asWorker)
  gitWith(asWorker, checkout.path, 'merge', 'main')
  expect(changed(checkout.path, (await seal(checkout)).change)).toEqual(['a.txt'])

  commitAll(checkout.path)
  expect((await seal(checkout)).change.debris).toMatchObject([{ path: 'lib' }])
})
