import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { committerEnv } from '../../src/adapters/environment.js'
import { createOwnFolder } from '../../src/adapters/mind/own-branch.js'
import { whyNoSandbox } from '../../src/adapters/sandbox/probe.js'
import { runExecutable, runInProcess } from '../support/command-line.js'
import { addRemote, clone, commit, git, makeRepo, writeFiles } from '../support/git.js'
import { startLinear } from '../support/linear/server.js'
import { scratch } from '../support/scratch.js'
import { isRunning, scripts, workshop } from '../support/workshop.js'

const branch = 'shiftledger-tasks'
const branchesOf = (repo) => git(repo, 'for-each-ref', '--format=%(refname:short)', 'refs/heads').split('\n')
const mindOf = (repo) => join(repo, '.git/shiftledger/mind')
const briefsIn = (repo) => readdirSync(join(mindOf(repo), 'batches')).filter((name) => name.endsWith('.md'))

/** A repo that has never seen shiftledger. Its worker writes a file named after its task. */
function plainRepo(runner = runInProcess, more = {}) {
  const root = scratch()
  const manifest = JSON.stringify({ scripts: { test: 'true' } })
  const app = makeRepo({ 'package.json': manifest, 'complete/code.txt': 'not a task\n' }, join(root, 'app'))
  const agent = join(root, 'worker.sh')
  writeFileSync(agent, `#!/bin/sh\n${scripts.change}\n`, { mode: 0o755 })
  // A sandbox costs a second a session, so only the test with real processes has one that can start.
  mkdirSync(join(root, 'bin'))
  if (runner === runInProcess) writeFileSync(join(root, 'bin/bwrap'), '#!/bin/sh\nexit 1\n', { mode: 0o755 })
  const env = { ...more, PATH: `${join(root, 'bin')}:${process.env.PATH}` }
  const cliIn =
    (cwd, home = join(root, 'home')) =>
    (args, input = '') =>
      runner(args, { cwd, env: { ...process.env, ...env, SHIFTLEDGER_HOME: home }, input })
  return { root, app, agent, cliIn, cli: cliIn(app) }
}

test('one command runs a night, a bare one goes on, and main and the working tree hold only the work', async () => {
  const { root, app, agent, cli, cliIn } = plainRepo()
  const remote = addRemote(app)
  git(app, 'remote', 'set-url', 'origin', relative(app, remote))
  writeFiles(app, { 'notes.txt': 'not committed\n' })
  const flags = ['--agent', agent, '--witness', 'true', '--merge-cap', '1', '--max-sessions', '1']

  const first = await cli(['start', 'Fix the parser', 'Add a flag', '--until', '1h', '--yes', ...flags])

  expect(first.stdout, first.stderr).toMatch(/fix_the_parser +new +may merge unattended/)
  expect(first.stdout).toMatch(/merged +fix_the_parser/)
  expect(git(remote, 'ls-tree', '--name-only', 'main')).toBe('complete\nfix_the_parser.txt\npackage.json')
  expect(git(app, 'status', '--porcelain', '--ignored')).toBe('?? notes.txt')
  expect([branchesOf(app), branchesOf(remote)]).toEqual([
    ['main', branch],
    ['main', branch],
  ])
  expect(git(mindOf(app), 'status', '--porcelain')).toBe('')
  expect(git(remote, 'rev-parse', branch)).toBe(git(app, 'rev-parse', branch))
  expect(readdirSync(join(root, 'home/_work'))).toEqual([])

  const other = clone(remote)
  const task = join(mindOf(other), 'draft/add_a_flag.md')
  const inOther = cliIn(join(other, 'complete'), join(root, 'other-home'))
  expect((await inOther(['task', 'list'])).stdout).toContain('add_a_flag')
  writeFileSync(task, `${readFileSync(task, 'utf8')}\nCall it --loud.\n`)
  expect((await inOther(['mind'])).stdout).toBe(`${mindOf(other)}\n`)

  expect((await cli(['start', 'add_a_falg', '--until', '1h'])).stderr).toContain('Did you mean add_a_flag?')
  const second = await cli(['start', '--until', '1h'], '4\n')

  expect(second.stdout, second.stderr).toMatch(/: 1 task, .*\n +add_a_flag +carried over +may merge unattended/)
  expect(second.stdout).toMatch(/sessions +at most 1,[\s\S]*merged +add_a_flag/)
  expect(git(app, 'grep', '-l', 'Call it --loud', branch)).toMatch(/complete\/.*add_a_flag\.md/)
  expect(git(app, 'grep', '-h', 'review.recorded', branch)).toContain('"minutes":4')
  expect(await cli(['start', '--until', '1h', '--yes'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('none is left'),
  })
})

test('a no, no terminal and a failed check each leave nothing that would run, and nothing on the remote', async () => {
  const linear = await startLinear()
  linear.open({ title: 'Slow search' })
  const { app, agent, cli } = plainRepo(runInProcess, linear.env)
  const remote = addRemote(app)
  const start = (input, ...more) =>
    cli(['start', 'Fix it', 'ENG-1', '--until', '7am', '--agent', agent, ...more], input)

  expect(await start('n\n')).toMatchObject({
    stdout: expect.stringMatching(/eng-1: Slow search +new +waits for you/),
    stderr: expect.stringMatching(/Nothing was started\.\n$/),
  })
  expect((await start('')).stderr).toContain('Pass --yes')
  await cli(['stop', '--all'])
  expect((await start('', '--yes')).stderr).toContain('doctor failed at stop')

  expect([briefsIn(app), readdirSync(join(mindOf(app), 'draft')), branchesOf(remote)]).toEqual([[], [], ['main']])
})

test('with no remote, --detach serves the page, and the Mind follows its repo when that is moved', async () => {
  const { root, app, agent, cli, cliIn } = plainRepo(runExecutable)
  git(app, 'branch', '-m', 'trunk')

  const started = await cli(['start', 'Fix it', '--until', '07:00', '--agent', agent, '--yes', '--detach', '--json'])

  const { url, token, pid, slot } = JSON.parse(started.stdout)
  onTestFinished(() => void (isRunning(pid) && process.kill(pid)))
  expect(started.stderr).toMatch((await whyNoSandbox()) ? /sandbox +off/ : /sandbox +on/)
  const headers = { authorization: `Bearer ${token}` }
  expect((await fetch(`${url}/api/shifts/${slot}`, { headers })).status).toBe(200)
  await expect.poll(() => readFileSync(join(root, 'home/ledger.jsonl'), 'utf8')).toContain('shift.released')
  process.kill(pid)
  await expect.poll(() => isRunning(pid)).toBe(false)
  expect(branchesOf(app)).toEqual([branch, 'shiftledger/fix_it', 'trunk'])
  expect(git(app, 'rev-list', '--count', 'trunk')).toBe('1')

  const moved = join(root, 'moved')
  renameSync(app, moved)
  writeFiles(mindOf(moved), { 'draft/later.md': '# Later\n', 'draft/.later.md.swp': '' })
  await cliIn(moved)(['mind'])
  expect(git(moved, 'ls-tree', '-r', '--name-only', branch, 'draft', 'active')).toBe('active/fix_it.md\ndraft/later.md')
})

test('a worker’s commit to the Mind’s branch is undone, here or in a new clone', async () => {
  const { app, agent, cli, cliIn } = plainRepo()
  const remote = addRemote(app)
  await cli(['start', 'Fix it', '--until', '1h', '--agent', agent], 'n\n')
  await cli(['mind'])
  const config = readFileSync(join(mindOf(app), 'shiftledger.yaml'), 'utf8')
  const workers = clone(remote)
  git(workers, 'switch', '-q', branch)
  commit(workers, { 'shiftledger.yaml': 'repos: {}\n', 'draft/mine.md': '# Mine\n' }, 'Edit', committerEnv('LEASE'))
  commit(workers, { 'draft/yours.md': '# Yours\n' })
  git(workers, 'push', '-q')
  const fresh = clone(remote)
  commit(mindOf(app), { 'draft/local.md': '# Mine too\n' }, 'Edit', committerEnv('LEASE'))

  for (const repo of [fresh, app]) {
    await cliIn(repo)(['mind'])
    expect(readFileSync(join(mindOf(repo), 'shiftledger.yaml'), 'utf8')).toBe(config)
    expect(readdirSync(join(mindOf(repo), 'draft'))).toEqual(['yours.md'])
  }
})

test('a new or imported task is pushed, under an id that no other clone has taken', async () => {
  const linear = await startLinear()
  linear.open()
  const { app, cli, cliIn } = plainRepo(runInProcess, linear.env)
  const remote = addRemote(app)
  await createOwnFolder(app)
  writeFiles(mindOf(app), { 'shiftledger.yaml': 'repos: {}\n' })
  await cli(['task', 'import', 'ENG-1'])
  const other = clone(remote)
  expect((await cliIn(other)(['task', 'list'])).stdout).toContain('eng-1')

  for (const repo of [app, other]) await cliIn(repo)(['task', 'new', 'Fix it'])
  expect(git(remote, 'ls-tree', '--name-only', `${branch}:draft`)).toBe('eng-1.md\nfix_it.md\nfix_it_2.md')
  renameSync(remote, `${remote}.away`)
  expect(await cli(['task', 'new', 'Offline'])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('saved here'),
  })
})

test('two clones edit the Mind at once, and an edit that loses is named', async () => {
  const { app, cli, cliIn } = plainRepo()
  const remote = addRemote(app)
  await createOwnFolder(app)
  writeFiles(mindOf(app), { 'shiftledger.yaml': 'repos: {}\n', 'draft/both.md': '# Both\n' })
  await cli(['mind'])
  const other = clone(remote)
  await cliIn(other)(['mind'])
  const clones = { first: app, second: other }
  for (const [name, repo] of Object.entries(clones))
    writeFiles(mindOf(repo), { [`draft/${name}.md`]: `# ${name}\n`, 'draft/both.md': `# Both, by ${name}\n` })

  const env = (repo) => ({ ...process.env, SHIFTLEDGER_HOME: `${repo}.home` })
  const ran = await Promise.all([app, other].map((cwd) => runExecutable(['mind'], { cwd, env: env(cwd) })))

  expect(git(remote, 'ls-tree', '--name-only', `${branch}:draft`)).toBe('both.md\nfirst.md\nsecond.md')
  const [, lost] = /changed draft\/both.md too.* show (\S+)\n$/.exec(ran.map(({ stderr }) => stderr).join(''))
  expect([lost, `${branch}:draft/both.md`].map((file) => git(remote, 'show', file)).sort()).toEqual([
    '# Both, by first',
    '# Both, by second',
  ])
})

test('a second home gives its worker the person’s remark, and the first does not send it back again', async () => {
  const { root, app, agent, cli, cliIn } = plainRepo()
  const remote = addRemote(app)
  await cli(['start', 'Fix it', '--until', '1h', '--yes', '--agent', agent])
  await cli(['retry', 'fix_it', 'Cover tabs'])
  writeFileSync(agent, `#!/bin/sh\ncat > told.txt; ${scripts.change}\n`)
  const inOther = cliIn(clone(remote), join(root, 'other-home'))

  const second = await inOther(['start', '--until', '1h', '--yes'])

  expect(second.stdout, second.stderr).toMatch(/ready to merge +fix_it/)
  expect(git(remote, 'show', 'shiftledger/fix_it:told.txt')).toContain('sent this task back: Cover tabs')
  expect((await inOther(['show', 'fix_it'])).stdout).toMatch(/You had said: Cover tabs[\s\S]*since you last looked/)
  expect((await cli(['start', '--until', '1h', '--yes'])).stderr).toContain('none is left')
})

test('start works in a Mind as it is, and clean frees only what has merged and is not built on', async () => {
  const shop = workshop({ tasks: {}, remotes: true, repo: { method: 'squash' } })
  git(shop.mind, 'rm', '-q', 'batches/night.md')
  const { slot } = await shop.json('start', 'a', 'b', 'c', 'd', '--until', '1h', '--yes')
  expect(existsSync(mindOf(shop.mind))).toBe(false)
  for (const task of ['a', 'b']) expect(await shop.json('merge', task)).toMatchObject({ ok: true })
  const person = clone(shop.appRemote)
  git(person, 'merge', '-q', '--no-edit', 'origin/shiftledger/c')
  git(person, 'push', '-q')
  git(person, 'switch', '-q', 'shiftledger/b')
  commit(person, { 'more.txt': 'after the merge\n' })
  git(person, 'push', '-q')
  const ledger = readFileSync(shop.ledger(slot), 'utf8')
  const outputs = () =>
    shop.data('lease.granted', slot).map(({ lease }) => join(shop.home, slot, 'leases', lease, 'stdout.log'))
  for (const file of outputs()) writeFileSync(file, 'x'.repeat(1000))
  const all = branchesOf(shop.appRemote)

  const rehearsal = await shop.cli('clean', '--dry-run')
  expect(rehearsal.stdout).toMatch(
    /^Would remove:\n.*shiftledger\/a \(here and origin\)\n.*shiftledger\/c .*\nMerged, but kept:\n.*b: it has moved past/,
  )
  expect(branchesOf(shop.appRemote)).toEqual(all)

  expect(await shop.json('clean', '--older-than', '0')).toMatchObject({ sessions: 2, bytes: 2000 })
  for (const repo of [shop.app, shop.appRemote])
    expect(branchesOf(repo)).toEqual(['main', 'shiftledger/b', 'shiftledger/d'])
  expect(outputs().filter(existsSync)).toHaveLength(2)
  expect(readFileSync(shop.ledger(slot), 'utf8')).toBe(ledger)
  git(shop.app, 'reflog', 'expire', '--expire=now', '--all')
  git(shop.app, 'gc', '-q', '--prune=now')
  expect(await shop.json('revert', 'a')).toMatchObject({ ok: true })
})
