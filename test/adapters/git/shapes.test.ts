import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { runControls } from '../../../src/adapters/evidence/controls.js'
import { worktrees } from '../../../src/adapters/git/worktrees.js'
import { clone, commit, git, makeRepo, repoAt, writeFiles } from '../../support/git.js'
import { scratch } from '../../support/scratch.js'
import { project, signal } from './task.js'

const read = (...path) => readFileSync(join(...path), 'utf8')
const local = ['-c', 'protocol.file.allow=always']
const checkOut = async (repo, head) => (await worktrees.checkOut(scratch(), repo, head, true, signal)).path

function addSubmodule(path, url, folder) {
  git(path, ...local, 'submodule', '--quiet', 'add', url, folder)
  git(path, 'commit', '--quiet', '--message', `Add ${folder}`)
}

describe('kinds of checkout', () => {
  it('fills nested submodules, and moves them with a worker’s commit, leaving the configuration alone', async () => {
    const { repo, prepare } = project({ remote: false })
    const lib = makeRepo({ 'lib.txt': 'lib' })
    addSubmodule(lib, makeRepo({ 'deep.txt': 'deep' }), 'deep')
    addSubmodule(repo.path, lib, 'lib')
    git(repo.path, 'config', '--unset', 'submodule.lib.active')
    const config = read(repo.path, '.git/config')

    const first = await prepare()
    expect(read(first.path, 'lib/deep/deep.txt')).toBe('deep')
    const own = commit(join(first.path, 'lib'), { 'lib.txt': 'changed' })
    const { path } = await prepare('fix', join(scratch(), 'further', 'down'))
    expect(git(join(path, 'lib'), 'rev-parse', 'HEAD')).toBe(own)
    expect(git(join(path, 'lib/deep'), 'status', '--short')).toBe('')
    expect(git(repo.path, 'worktree', 'list')).toContain(path)

    const check = await checkOut(repo, first.start)
    expect(read(check, 'lib/deep/deep.txt')).toBe('deep')
    await worktrees.discard(repo, check)
    expect(git(repo.path, 'worktree', 'list')).not.toContain(check)
    expect(read(repo.path, '.git/config')).toBe(config)
    expect(existsSync(join(repo.path, 'lib/deep/deep.txt'))).toBe(false)
  })

  it('gives LFS content to a person who skips it, and pushes new objects with no hook', async () => {
    const { repo, remote, prepare, publish, merge } = project()
    const install = (path, ...flags) => git(path, 'lfs', 'install', '--local', '--skip-repo', ...flags)
    install(repo.path, '--skip-smudge')
    git(repo.path, 'config', 'core.hooksPath', '/dev/null')
    git(repo.path, 'remote', 'set-url', 'origin', `file://${remote}`)
    commit(repo.path, { '.gitattributes': '*.bin filter=lfs -text\n', 'old.bin': 'old' })
    git(repo.path, 'lfs', 'push', 'origin', 'main')
    git(repo.path, 'push', '--quiet')

    const checkout = await prepare()
    expect(read(checkout.path, 'old.bin')).toBe('old')
    writeFiles(checkout.path, { 'new.bin': 'new' })
    const change = await publish(checkout)
    expect(read(await checkOut(repo, change.head), 'new.bin')).toBe('new')
    await merge(change)
    expect(git(remote, 'show', 'main:new.bin')).toContain('oid sha256:')
    const fresh = join(scratch(), 'fresh')
    git(repo.path, 'clone', '--quiet', `file://${remote}`, fresh)
    install(fresh)
    git(fresh, 'lfs', 'pull')
    expect(read(fresh, 'new.bin')).toBe('new')
  })

  it('shows the whole tree from a sparse, shallow, partial clone of one branch, and keeps its cone', async () => {
    const { repo, remote, prepare, publish, merge } = project({ files: { 'in/a': 'a', 'out/b': 'b' } })
    commit(repo.path, { 'out/b': 'later' })
    git(repo.path, 'push', '--quiet')
    git(remote, 'config', 'uploadpack.allowFilter', 'true')
    repo.path = join(scratch(), 'app')
    git(remote, 'clone', '--quiet', '--depth=1', '--filter=blob:none', '--sparse', `file://${remote}`, repo.path)
    git(repo.path, 'sparse-checkout', 'set', '--sparse-index', 'in')

    const checkout = await prepare()
    expect(read(checkout.path, 'out/b')).toBe('later')
    commit(checkout.path, { 'out/c': 'c' })
    const change = await publish(checkout)
    commit(clone(remote, join(repo.path, '../other')), { 'out/d': 'd' })
    git(join(repo.path, '../other'), 'push', '--quiet')
    expect(await worktrees.inspect(repo, change, { tests: [], guarded: [] })).toMatchObject({ code: ['out/c'] })
    const check = await checkOut(repo, change.head)
    git(check, 'checkout', '--quiet', '--force', 'origin/main')
    expect(read(check, 'out/b') + read(check, 'out/d')).toBe('laterd')
    expect(await merge(change, false)).toHaveProperty('commit')
    expect(git(repo.path, 'sparse-checkout', 'list')).toBe('in')
    expect(existsSync(join(repo.path, 'out'))).toBe(false)
  })

  it('says to deepen a clone that is too shallow for a branch', async () => {
    const { repo, remote, prepare, finish } = project()
    await finish('fix', { a: 'a' })
    commit(repo.path, { b: 'b' })
    git(repo.path, 'push', '--quiet')
    repo.path = join(scratch(), 'app')
    git(remote, 'clone', '--quiet', '--depth=1', `file://${remote}`, repo.path)
    await expect(prepare()).rejects.toThrow('git fetch --unshallow')
  })

  it('names a fork that lacks what its base tracks, until it has caught up', async () => {
    const { repo, remote, prepare } = project()
    const upstream = clone(remote)
    git(repo.path, 'remote', 'add', '--fetch', 'upstream', upstream)
    git(repo.path, 'branch', '--set-upstream-to=upstream/main')
    const newest = commit(upstream, { 'new.txt': 'new' })
    expect(await worktrees.diagnose(repo)).toContain('origin/main, which lacks 1 commit')
    await expect(prepare()).rejects.toMatchObject({ code: 'stale-fork' })
    git(repo.path, 'push', '--quiet', 'origin', 'upstream/main:main')
    expect((await prepare()).start).toBe(newest)
  })

  it.each(['here', 'on the remote'])('names a branch called shiftledger %s, with a mend that works', async (where) => {
    const { repo, remote, prepare } = project()
    git(where === 'here' ? repo.path : remote, 'branch', 'shiftledger')
    await expect(prepare()).rejects.toThrow('has a branch named shiftledger')
    const mend = (await worktrees.diagnose(repo)).split('run: ')[1]
    for (const command of mend.split(' && ')) git(repo.path, ...command.split(' ').slice(1))
    await prepare()
  })
})

describe('a project in a subfolder', () => {
  const files = {
    'apps/web/run.sh': 'test -f .env && test -f made && grep -q new value\n',
    'apps/web/value': 'old',
    'run.sh': '',
  }
  const find = (path, settings) => worktrees.find({ repos: [repoAt(path, settings)] }, scratch(), settings.name)

  it('is set up, sorted and tested from there', async () => {
    const top = makeRepo(files)
    writeFiles(top, { 'apps/web/.env': 'secret' })
    const settings = { copy: ['.env'], setup: ['touch', 'made'], tests: ['cases'], guarded: ['prices'] }
    const repo = await find(join(top, 'apps/web'), { name: 'web', ...settings })
    const [{ path, start: from }] = await worktrees.prepare(scratch(), 'fix', [repo], signal)
    const inside = ['value', 'cases/one', 'prices', 'ci/x', 'run.sh'].map((name) => `apps/web/${name}`)
    const edits = Object.fromEntries([...inside, 'prices', 'run.sh'].map((name) => [name, `${files[name]}# new`]))
    const head = commit(path, edits)

    const plan = { ...repo, witness: 'sh run.sh' }
    const sorted = await worktrees.inspect(repo, { base: 'main', head }, plan)
    expect(sorted.guarded.map((it) => it.path)).toEqual(['apps/web/ci/x', 'apps/web/prices', 'apps/web/run.sh'])
    expect(sorted).toMatchObject({ newTests: ['apps/web/cases/one'], code: ['apps/web/value', 'prices', 'run.sh'] })
    const cwd = await checkOut(repo, head)
    const results = []
    for await (const it of runControls({ ...plan, ...sorted, cwd, from, head, timeoutMs: 60_000 })) results.push(it)
    expect(results.at(-1)).toMatchObject({ kind: 'old-code', passed: false })
  })

  it('must be a folder that the repo tracks', async () => {
    const top = makeRepo()
    writeFiles(top, { 'stray/file': '' })
    expect(await worktrees.diagnose(await find(join(top, 'stray'), { name: 'stray' }))).toContain('is not a git repo')
  })
})
