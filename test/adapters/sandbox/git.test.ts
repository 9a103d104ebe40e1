// tests safeguards: sandbox
import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { lendWorktree } from '../../../src/adapters/git/private/lend.js'
import { reclaimWorktree } from '../../../src/adapters/git/private/reclaim.js'
import { tryGit } from '../../../src/adapters/git/run.js'
import { worktrees } from '../../../src/adapters/git/worktrees.js'
import { inCheckout, runConfined } from '../../../src/adapters/sandbox/confined.js'
import { addHook, commit, git, makeRepo, repoAt, writeFiles } from '../../support/git.js'
import { scratch } from '../../support/scratch.js'

const settings = { network: [], write: [], hide: [], env: [] }

async function task(more = {}, app = makeRepo()) {
  const home = scratch()
  const repo = repoAt(app, { sandbox: { settings, home, mind: app }, ...more })
  const [checkout] = await worktrees.prepare(join(home, 'a'), 'a', [repo], new AbortController().signal)
  const { path } = checkout
  const sh = (script) => execFileSync('sh', ['-ec', script], { cwd: path, stdio: 'pipe' })
  return {
    app,
    repo,
    path,
    seal: () => worktrees.seal(repo, checkout, 'Leftovers'),
    inside: (script) => runConfined(['sh', '-ec', script], inCheckout(repo, path), { cwd: path }),
    /** A session whose confined start was killed, and so tidied nothing. */
    async killed(script) {
      await lendWorktree(path)
      sh(script)
    },
  }
}

test('a session may do anything with git, and only its own branch and objects reach the repo', async () => {
  const { app, repo, path, inside, seal } = await task({ setup: ['git', 'config', 'core.hooksPath', '.husky'] })
  const [main, config] = [git(app, 'rev-parse', 'main'), readFileSync(join(app, '.git/config'), 'utf8')]
  addHook(app, 'pre-commit', `touch ${app}/escaped; echo formatted >> left; git add left`)

  const ran = await inside(`echo a > a; git stash -uq; git stash pop -q; git add a; git commit -qnm Mine
    git tag v1; git branch -f main; git branch shiftledger/b; git config user.name Intruder
    git commit -qnm Again --allow-empty; git rebase -qf HEAD~2; echo left > left; git add left`)
  const { head } = await seal()

  expect(ran.error).toBeUndefined()
  expect(git(app, 'log', '--format=%s', head)).toBe('Leftovers\nAgain\nMine\nBegin')
  expect(git(app, 'show', `${head}:left`)).toBe('left\nformatted')
  expect(git(app, 'for-each-ref', '--format=%(refname) %(objectname)')).toBe(
    `refs/heads/main ${main}\nrefs/heads/shiftledger/a ${head}`,
  )
  expect(readFileSync(join(app, '.git/config'), 'utf8')).toBe(config)
  expect(existsSync(join(app, 'escaped'))).toBe(false)
  expect(await worktrees.removeIfClean(repo, path)).toBe(true)
  expect(readdirSync(join(path, '..'))).toEqual([])
})

test('a hook that the sandbox fails gives the line that would allow it, beside its own error', async () => {
  const { app, path, seal } = await task()
  const outside = scratch()
  addHook(app, 'pre-commit', `node -e "fs.writeFileSync('${outside}/file', '')"`)
  writeFiles(path, { left: '' })
  await expect(seal()).rejects.toThrow(new RegExp(`write: \\[${outside}\\].*EROFS`, 's'))
})

test('after a kill our git keeps out of the private repo, takes the commits, and runs nothing of the session’s', async () => {
  const { app, path, killed, seal } = await task()
  const ran = join(scratch(), 'ran')
  const arm = `git config core.fsmonitor 'touch ${ran}; false'`
  await killed(`git init -q inner; (cd inner; git commit -qm Inner --allow-empty; ${arm})
    git -c core.fsmonitor= add inner; git -c core.fsmonitor= commit -qm Mine; ${arm}; rm -f ${ran}`)

  expect((await tryGit(path, ['status'])).error).toBe('a sandbox still has this worktree')
  await seal().catch(() => undefined)

  expect(git(app, 'log', '-1', '--format=%s', 'shiftledger/a')).toBe('Mine')
  expect(existsSync(ran)).toBe(false)
  await lendWorktree(path)
  expect(git(join(path, 'inner'), 'log', '--format=%s')).toBe('Inner')
})

test.each([
  ['a stash', 'echo more >> README.md; git stash', /changes in a stash.*git stash apply refs\/worktree\/stash/],
  [
    'a side branch',
    'git switch -c side; touch a; git add a; git commit -m Side; git switch -',
    /the commit \w+ on .*side/,
  ],
  [
    'half a merge',
    'git switch -c b; git commit -m B --allow-empty; git switch -; git merge --no-ff --no-commit b',
    /a merge half done/,
  ],
])('work left in %s is kept, and holds the task', async (_name, script, why) => {
  const { killed, seal } = await task()
  await killed(script)
  await expect(seal()).rejects.toThrow(why)
})

test('a session that ends on a branch of its own has its commits on the task’s', async () => {
  const { app, killed, seal } = await task()
  await killed('git switch -c mine; touch a; git add a; git commit -m Mine')
  expect(git(app, 'log', '--format=%s', (await seal()).head)).toBe('Mine\nBegin')
})

test('an object cannot pass for another', async () => {
  const { app, path, killed } = await task()
  const id = git(app, 'rev-parse', 'main:README.md')
  const file = (name) => `"$(git rev-parse --git-dir)/objects/$(echo ${name} | sed 's,..,&/,')"`
  await killed(
    `forged=$(echo forged | git hash-object -w --stdin); mkdir -p "$(dirname ${file(id)})"; mv ${file('$forged')} ${file(id)}`,
  )
  await reclaimWorktree(path)
  expect(git(app, 'show', 'main:README.md')).toBe('An example.')
})

test('commits are signed as they leave the sandbox, which has no key', async () => {
  const [app, key] = [makeRepo(), join(scratch(), 'key')]
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key])
  for (const setting of [
    ['gpg.format', 'ssh'],
    ['user.signingKey', key],
    ['commit.gpgSign', 'true'],
  ])
    git(app, 'config', ...setting)
  const { path, killed, seal } = await task({}, app)
  await killed(
    'for n in 1 2; do touch $n; git add $n; git commit -m "Number $n" --author "Worker <w@example.invalid>"; done',
  )

  const { head } = await seal()

  expect(git(app, 'log', '--format=%s by %an', `main..${head}`)).toBe('Number 2 by Worker\nNumber 1 by Worker')
  for (const it of [head, `${head}^`]) expect(git(app, 'cat-file', 'commit', it)).toContain('SSH SIGNATURE')
  expect(git(path, 'status', '--porcelain')).toBe('')
})

test('a submodule that we filled can be read inside, and stays a submodule', async () => {
  const app = makeRepo()
  git(app, '-c', 'protocol.file.allow=always', 'submodule', 'add', makeRepo(), 'lib')
  commit(app, { b: '' })
  const { path, inside, seal } = await task({}, app)

  expect((await inside('git -C lib log -1; touch a; git add -A; git commit -m Mine')).error).toBeUndefined()

  expect((await seal()).change).toMatchObject({ files: 1 })
  expect(git(join(path, 'lib'), 'log', '--format=%s')).toBe('Begin')
})

test('a file in Git LFS can be restored inside, and a new one reaches the repo', async () => {
  const app = makeRepo()
  git(app, 'lfs', 'install', '--local')
  commit(app, { '.gitattributes': '*.bin filter=lfs -text\n', 'old.bin': 'old' })
  const { path, inside } = await task({}, app)

  const ran = await inside(
    'rm old.bin; git checkout -q old.bin; cat old.bin; echo new > new.bin; git add -A; git commit -qm New',
  )

  expect(ran).toMatchObject({ stdout: 'old', error: undefined })
  git(app, 'merge', '--quiet', git(path, 'rev-parse', 'HEAD'))
  expect(readFileSync(join(app, 'new.bin'), 'utf8')).toBe('new\n')
})
