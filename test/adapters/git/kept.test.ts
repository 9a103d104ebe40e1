// tests safeguards: kept checkouts
import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { worktrees } from '../../../src/adapters/git/worktrees.js'
import { openProcesses } from '../../../src/adapters/processes/index.js'
import { inCheckout, runConfined } from '../../../src/adapters/sandbox/confined.js'
import { commit, git, writeFiles } from '../../support/git.js'
import { scratch } from '../../support/scratch.js'
import { project, signal } from './task.js'

const files = { 'deps.list': 'one', 'src/code.js': 'old', '.gitignore': 'installed\n' }

/** Its `setup` installs what deps.list names. */
function kept(more = '', settings = {}) {
  const [folder, log] = [scratch(), join(scratch(), 'log')]
  const setup = ['sh', '-c', `echo >> ${log}; mkdir installed; cat deps.list > installed/dep; ${more}`]
  const { repo } = project({ remote: false, files, setup, ...settings })
  const additions = { network: [], write: [dirname(log)], hide: [], env: [] }
  if (settings.sandbox) repo.sandbox = { settings: additions, home: folder, mind: repo.path }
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
  await next({ 'src/code.js': 'new', 'src/more.js': 'more', 'draft/.gitkeep': '' })
  expect([setups(), read('src/code.js'), read('installed/dep')]).toEqual([1, 'new', 'one'])

  await next({ 'deps.list': 'two' })
  expect([setups(), read('installed/dep')]).toEqual([2, 'two'])
  await next({ 'src/other.list': 'a kind that it reads' })
  await next({ '.npmrc': 'a setting that it may have looked for' })
  expect(setups()).toBe(4)
})

test.each([
  ['links to', 'ln src/code.js installed/code'],
  ['copies, and then sets the mode of', 'cp src/code.js installed/code; chmod u+w src/code.js'],
])('setup runs again when a file has changed that it %s', async (_how, more) => {
  const { next, read } = kept(more)
  await next()
  await next({ 'src/code.js': 'new' })
  expect(read('installed/code')).toBe('new')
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

test('a folder that a run has replaced with a link is not followed', async () => {
  const { next, read, path } = kept('mkdir src/built; echo made > src/built/file')
  const elsewhere = join(scratch(), 'src')
  await next()
  renameSync(join(path, 'src'), elsewhere)
  symlinkSync(elsewhere, join(path, 'src'))
  writeFiles(elsewhere, { 'built/other': 'not ours' })
  await next()
  expect(existsSync(join(elsewhere, 'built/other'))).toBe(true)
  expect(read('src/built/file')).toBe('made\n')
})

test('in the sandbox, nothing that a run leaves in its caches, settings or git reaches the next', async () => {
  const cache = '"$npm_config_cache"'
  const { next, setups, repo, path } = kept(`mkdir ${cache}; echo good > ${cache}/dep`, { sandbox: true })
  const inside = (script) => runConfined(['sh', '-ec', script], inCheckout(repo, path), { cwd: path })
  const places = `. ${cache} "$TMPDIR" "$(git rev-parse --git-dir)/hooks" "$CARGO_HOME"`
  const look = `cat ${cache}/dep; grep -rs planted ${places} "$npm_config_userconfig" "$CARGO_HOME"/config.toml || :`
  await next()
  const planted = await inside(`for folder in ${places}; do mkdir -p "$folder"; echo planted > "$folder/left"; done
    git init -q installed/repo`)
  expect(planted.error).toBeUndefined()
  await next({ 'src/code.js': 'new' })
  expect([setups(), (await inside(look)).stdout.trim()]).toEqual([1, 'good'])

  await inside('echo planted > "$npm_config_userconfig"; echo planted > "$CARGO_HOME"/config.toml')
  expect((await inside(look)).stdout.trim()).toBe('good')
  await next()
  await inside(`echo planted > ${cache}/dep`)
  await next()
  expect([setups(), (await inside(look)).stdout.trim()]).toEqual([3, 'good'])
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

test('a setup that leaves a server running is never reused, since that server ends with its lease', async () => {
  vi.stubEnv('SHIFTLEDGER_MARKS', '')
  onTestFinished(() => void vi.unstubAllEnvs())
  await openProcesses('host', scratch()).markDescendants()
  const server = `setsid sh -c 'echo $$ > installed/pid; exec sleep 600' >/dev/null 2>&1 &`
  const { next, setups, read } = kept(`${server} until [ -s installed/pid ]; do sleep 0.01; done`)
  for (const count of [1, 2]) {
    await next()
    process.kill(Number(read('installed/pid')))
    expect(setups()).toBe(count)
  }
})

test('a copied file that the person edits is copied again', async () => {
  const { next, read, repo } = kept('', { copy: ['.env'] })
  for (const text of ['KEY=1', 'KEY=22']) {
    writeFiles(repo.path, { '.env': text })
    await next()
    expect(read('.env')).toBe(text)
  }
})
