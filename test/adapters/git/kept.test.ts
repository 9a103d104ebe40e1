// tests safeguards: kept checkouts
import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { worktrees } from '../../../src/adapters/git/worktrees.js'
import { commit, git, writeFiles } from '../../support/git.js'
import { scratch } from '../../support/scratch.js'
import { project, signal } from './task.js'

const files = { 'deps.list': 'one', 'src/code.js': 'old', '.gitignore': 'installed\n' }

/** Its `setup` installs what deps.list names. */
function kept(more = '', settings = {}) {
  const [folder, log] = [scratch(), join(scratch(), 'log')]
  const setup = ['sh', '-c', `echo >> ${log}; mkdir installed; cat deps.list > installed/dep; ${more}`]
  const { repo } = project({ remote: false, files, setup, ...settings })
  const path = join(folder, repo.name)
  return {
    repo,
    folder,
    path,
    setups: () => readFileSync(log, 'utf8').length,
    read: (file) => readFileSync(join(path, file), 'utf8'),
    /** Commits the edits, and checks that out. */
    async next(edits) {
      const head = edits ? commit(repo.path, edits) : git(repo.path, 'rev-parse', 'HEAD')
      await worktrees.checkOut(folder, repo, head, false, signal, true)
    },
  }
}

test('setup runs again only when something that it reads has changed', async () => {
  const { next, setups, read } = kept()
  await next()
  await next({ 'src/code.js': 'new', 'src/more.js': 'more' })
  expect([setups(), read('src/code.js'), read('installed/dep')]).toEqual([1, 'new', 'one'])

  await next({ 'deps.list': 'two' })
  expect([setups(), read('installed/dep')]).toEqual([2, 'two'])
  await next({ 'src/other.list': 'a kind that it reads' })
  await next({ '.npmrc': 'a setting that it may have looked for' })
  expect(setups()).toBe(4)
})

test('nothing that a run leaves reaches the next', async () => {
  const { next, setups, read, path, folder } = kept()
  await next()
  const left = ['stray', 'src/.git/hidden', 'installed/.cache/x', '../conftest.py']
  writeFiles(path, { ...Object.fromEntries(left.map((file) => [file, 'left'])), 'src/code.js': 'bad' })
  git(path, 'update-index', '--skip-worktree', 'src/code.js')
  git(path, 'add', 'stray')
  execFileSync('mkfifo', [join(path, 'src/pipe')])
  await next()
  expect([setups(), read('src/code.js'), readdirSync(folder)]).toEqual([1, 'old', [expect.any(String)]])
  expect([...left, 'src/pipe'].filter((file) => existsSync(join(path, file)))).toEqual([])

  execFileSync('sh', ['-c', 'cp -p dep ../../was; printf bad > dep; touch -r ../../was dep'], {
    cwd: join(path, 'installed'),
  })
  await next()
  expect([setups(), read('installed/dep')]).toEqual([2, 'one'])
})

test.each([
  ['changes a tracked file', 'echo more >> src/code.js', {}],
  ['is set to run every time', '', { setup_every_time: true }],
])('a setup that %s is never reused', async (_what, more, settings) => {
  const { next, setups } = kept(more, settings)
  await next()
  await next()
  expect(setups()).toBe(2)
})

test('a copied file that the person edits is copied again', async () => {
  const { next, read, repo } = kept('', { copy: ['.env'] })
  for (const text of ['KEY=1', 'KEY=22']) {
    writeFiles(repo.path, { '.env': text })
    await next()
    expect(read('.env')).toBe(text)
  }
})
