import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { worktrees } from '../../../src/adapters/git/worktrees.js'
import { openMindWriter } from '../../../src/adapters/mind/writer.js'
import { isPermanent } from '../../../src/events/permanent.js'
import { limits } from '../../../src/limits.js'
import { addHook, addRemote, clone, commit, git, gitWith, makeRepo, writeFiles } from '../../support/git.js'
import { scratch } from '../../support/scratch.js'
import { isRunning } from '../../support/workshop.js'
import { asWorker, project, signal } from './task.js'

const scanner = 'if git diff --cached | grep "^+SECRET"; then exit 1; fi'
const refused = (words) => ({ code: 'hook-refused', message: expect.stringMatching(words) })

async function left({ prepare }, files) {
  const checkout = await prepare()
  writeFiles(checkout.path, files)
  return checkout
}

describe('commit hooks', () => {
  test('one that `setup` installs refuses the closing commit, and a worker’s that skipped it', async () => {
    const install = 'mkdir .hooks; echo "*" > .hooks/.gitignore; cp scan .hooks/pre-commit; chmod +x .hooks/pre-commit'
    const app = project({ files: { scan: scanner }, setup: ['sh', '-c', install] })
    git(app.repo.path, 'config', 'core.hooksPath', '.hooks')
    const checkout = await left(app, { 'a.txt': 'SECRET=1\n' })
    await expect(app.seal(checkout)).rejects.toMatchObject(refused(/SECRET=1/))

    gitWith(asWorker, checkout.path, 'commit', '--no-verify', '--message', 'Skip it')
    await expect(app.publish(checkout)).rejects.toMatchObject(refused(/pre-commit.*SECRET=1/s))
    expect(git(app.remote, 'branch')).toBe('* main')
    expect(git(app.repo.path, 'worktree', 'list').split('\n')).toHaveLength(2)
  })

  test.each([0, 1])('what a formatter writes is committed, when it then exits with %i', async (status) => {
    const app = project({ remote: false })
    addHook(app.repo.path, 'pre-commit', `grep -q tidy a.txt || { echo tidy > a.txt; exit ${status}; }`)
    const checkout = await left(app, { 'a.txt': 'messy\n' })
    const { head } = await app.seal(checkout)
    expect(git(checkout.path, 'show', `${head}:a.txt`)).toBe('tidy')
    expect(git(checkout.path, 'rev-parse', `${head}^`)).toBe(checkout.start)
  })

  test('one that hangs is ended, with what it started', async () => {
    const { gitHookMs } = limits
    onTestFinished(() => void Object.assign(limits, { gitHookMs }))
    const [app, note] = [project({ remote: false }), join(scratch(), 'pid')]
    addHook(app.repo.path, 'pre-commit', `exec >/dev/null 2>&1; sleep 60 & echo $! > '${note}'; wait`)
    const checkout = await left(app, { 'a.txt': 'a' })
    // On a busy machine the time may be up before the hook has begun.
    for (let allowed = 200; !existsSync(note) || readFileSync(note, 'utf8') === ''; allowed *= 2) {
      Object.assign(limits, { gitHookMs: allowed })
      await expect(app.seal(checkout)).rejects.toMatchObject(refused(/did not finish.*timed out/))
    }
    await expect.poll(() => isRunning(Number(readFileSync(note, 'utf8')))).toBe(false)
  })

  test('commit-msg judges the closing commit, a worker’s own, a squash and doctor’s sample', async () => {
    const app = project({ method: 'squash' })
    addHook(app.repo.path, 'commit-msg', 'grep -q "^fix: " "$1" || { echo not conventional; exit 1; }')
    const checkout = await left(app, { 'a.txt': 'a' })
    await expect(app.seal(checkout)).rejects.toMatchObject(refused(/not conventional/))
    gitWith(asWorker, checkout.path, 'commit', '--no-verify', '--message', 'Skip it')
    await expect(app.publish(checkout)).rejects.toMatchObject(refused(/commit-msg.*"Skip it"/))
    gitWith(asWorker, checkout.path, 'commit', '--amend', '--message', 'fix: add a')
    const change = await app.publish(checkout)
    expect((await app.merge(change)).refused).toContain('not conventional')
    await app.forge.merge(app.repo, change, { title: 'fix: it', body: 'Why.', upToDate: true })
    expect(git(app.remote, 'log', '-1', '--format=%B')).toBe('fix: it\n\nWhy.')

    expect((await worktrees.diagnoseHooks(app.repo, 'Fix it', signal)).problem).toMatch(/conventional.*"message"/s)
    expect(await worktrees.diagnoseHooks(app.repo, 'fix: it', signal)).toEqual({ found: true })
  })

  test('doctor names hooks that only the person’s checkout has', async () => {
    const { repo } = project({ remote: false })
    expect(await worktrees.diagnoseHooks(repo, 'Fix it', signal)).toEqual({ found: false })
    addHook(repo.path, 'pre-commit', 'exit 0')
    execFileSync('mv', ['.git/hooks', '.hooks'], { cwd: repo.path })
    git(repo.path, 'config', 'core.hooksPath', '.hooks')
    expect((await worktrees.diagnoseHooks(repo, 'Fix it', signal)).problem).toContain('lacks pre-commit in .hooks')
  })
})

describe('the checkout that hooks run in', () => {
  function installIn(path, folder) {
    for (const name of ['pre-commit', 'pre-push']) addHook(path, name, 'exit 0')
    execFileSync('mv', ['.git/hooks', folder], { cwd: path })
    git(path, 'config', 'core.hooksPath', folder)
  }

  test('a hook that only the person has installed holds a merge and a publish, and is no refusal', async () => {
    const { repo, remote, finish, merge } = project()
    const change = await finish('early', { 'a.txt': 'a' })
    installIn(repo.path, '.hooks')
    expect((await merge(change)).refused).toMatch(/lacks pre-push in .hooks.*"setup"/)
    const failure = await finish('late', { 'b.txt': 'b' }).catch((error) => error)
    expect(failure).toMatchObject({ code: 'hook-missing', message: expect.stringContaining('pre-commit, pre-push') })
    expect(isPermanent(failure)).toBe(true)
    expect(git(remote, 'branch', '--list', '*/late')).toBe('')

    git(repo.path, 'add', '.hooks')
    expect(await merge(change)).toHaveProperty('commit')
  })

  test('it is on a branch named like the task’s, for doctor too, and none is left behind', async () => {
    const { repo, finish, merge } = project()
    const { pid: ended } = spawnSync('true')
    git(repo.path, 'branch', `shiftledger/killed-hooks-${ended}-0123abcd`)
    const log = join(scratch(), 'branches')
    for (const name of ['pre-commit', 'pre-push']) addHook(repo.path, name, `git branch --show-current >> '${log}'`)
    const change = await finish('fix', { 'a.txt': 'a' })
    expect(await merge(change)).toHaveProperty('commit')
    expect(readFileSync(log, 'utf8')).toMatch(/^(shiftledger\/fix.*\n){2,}shiftledger\/main.*\n$/)

    addHook(repo.path, 'pre-commit', 'git rev-parse --abbrev-ref HEAD; exit 1')
    expect((await worktrees.diagnoseHooks(repo, 'Fix it', signal)).problem).toMatch(/pre-commit.*shiftledger\/doctor/s)
    expect(git(repo.path, 'branch', '--format=%(refname:short)')).toBe('main\nshiftledger/fix')
    expect(git(repo.path, 'rev-parse', change.branch)).toBe(change.head)
  })
})

describe('pre-push', () => {
  test('it judges the files that are pushed, and never the person’s', async () => {
    const { repo, remote, finish } = project()
    addHook(repo.path, 'pre-push', 'if grep BAD *.txt; then exit 1; fi')
    await expect(finish('bad', { 'a.txt': 'BAD work' })).rejects.toMatchObject(refused(/pre-push.*BAD work/s))
    writeFiles(repo.path, { 'mine.txt': 'BAD draft' })
    await finish('good', { 'a.txt': 'fine' })
    expect(git(remote, 'branch', '--list', 'shiftledger/*').trim()).toBe('shiftledger/good')
  })

  test('a STOP that comes while it runs holds the merge back', async () => {
    const [{ repo, remote, forge, finish }, stop] = [project(), join(scratch(), 'STOP')]
    const change = await finish('fix', { 'a.txt': 'a' })
    addHook(repo.path, 'pre-push', `touch '${stop}'`)
    const options = { title: 'Fix it', upToDate: true, isStopped: async () => existsSync(stop) }
    expect(await forge.merge(repo, change, options)).toEqual({ refused: 'a STOP came first' })
    expect(git(remote, 'rev-parse', 'main')).toBe(change.from)
  })
})

describe('signing', () => {
  function signWithSsh(path, passphrase = '') {
    const key = join(scratch(), 'key')
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', passphrase, '-f', key])
    const settings = { 'commit.gpgSign': 'true', 'gpg.format': 'ssh', 'user.signingKey': key }
    for (const setting of Object.entries(settings)) git(path, 'config', ...setting)
    return key
  }

  function takeOnlySigned(remote, key) {
    writeFiles(remote, { signers: `* ${readFileSync(`${key}.pub`, 'utf8')}` })
    const verify = 'git -c gpg.ssh.allowedSignersFile=signers verify-commit $commit || exit 1'
    addHook(remote, 'update', `for commit in $(git rev-list $3 --not --all); do ${verify}; done`)
  }

  test('every commit is signed, and every push is judged in a checkout of it', async () => {
    const app = project({ method: 'squash' })
    const { repo, remote, forge } = app
    const checkout = await left(app, { 'a.txt': 'a' })
    const other = clone(remote)
    const moved = commit(other, { 'b.txt': 'b' })
    git(other, 'push', '--quiet')
    takeOnlySigned(remote, signWithSsh(repo.path))
    const log = join(scratch(), 'pushes')
    addHook(
      repo.path,
      'pre-push',
      `read _ ours ref theirs; echo $1 $ref $theirs $ours $(git rev-parse HEAD) >> '${log}'`,
    )

    const change = await app.publish(checkout)
    const updated = { ...change, head: await forge.update(repo, change) }
    const merged = (await app.merge(updated)).commit
    const reverted = (await forge.revert(repo, updated, merged)).commit

    const pushed = (branch, from, to) => `origin refs/heads/${branch} ${from} ${to} ${to}\n`
    expect(readFileSync(log, 'utf8')).toBe(
      pushed(change.branch, '0'.repeat(40), change.head) +
        pushed(change.branch, change.head, updated.head) +
        pushed('main', moved, merged) +
        pushed('main', merged, reverted),
    )
    await app.prepare()
    expect(git(repo.path, 'cat-file', 'commit', change.branch)).toMatch(/SSH SIGNATURE.*Start again/s)
  })

  test('the Mind’s commit is signed', async () => {
    const root = makeRepo()
    takeOnlySigned(addRemote(root), signWithSsh(root))
    const draft = async () => ({ message: 'Record', edits: [{ path: 'active/d.md', text: '# D\n' }] })
    expect(await openMindWriter(root).write({ mind: {} }, draft)).toMatchObject({ outcome: 'committed' })
  })

  test('a key with a passphrase is named by doctor, and is not taken for a hook’s refusal', async () => {
    const app = project({ remote: false })
    signWithSsh(app.repo.path, 'a dummy passphrase')
    expect(await worktrees.diagnose(app.repo)).toMatch(/could not be signed.*user\.signingKey/s)
    await expect(app.seal(await left(app, { 'a.txt': 'a' }))).rejects.toMatchObject({ code: 'signing-failed' })
  })
})
