import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { openLedger } from '../../src/index.js'
import { git, writeFiles } from '../support/git.js'
import { agentStandIn, slurmStandIn } from '../support/stand-ins/install.js'
import { isRunning, scripts, workshop } from '../support/workshop.js'

const byName = ({ checks }) =>
  Object.fromEntries(checks.map(({ name, status, message }) => [name, `${status}: ${message}`]))

test('a sound night passes, and the checks leave nothing behind', async () => {
  const [claude, slurm] = [agentStandIn('claude'), slurmStandIn()]
  const shop = workshop({
    brief: { 'worker-backend': 'claude' },
    repo: { copy: ['.env'], setup: ['sh', '-c', 'cat .env && touch built'], check: ['true'] },
    config: {
      heart: { command: ['echo', '{"verdict":"GREEN"}'] },
      notify: [{ command: ['sh', '-c', 'cat >> ../pushed'] }],
      cluster: { prefix: ['ssh', 'gateway'] },
    },
    env: { PATH: claude.bin + delimiter + slurm.PATH },
    remotes: true,
  })
  writeFiles(shop.app, { '.env': 'A=1\n' })

  const checkup = await shop.json('doctor', '--trial-push')

  expect(checkup.ok).toBe(true)
  for (const name of [
    'git',
    'agent claude',
    'agent worker',
    'repo app',
    'setup app',
    'mind',
    'brief',
    'heart',
    'notify',
    'slurm',
    'stop',
    'rules',
  ]) {
    expect(byName(checkup)[name], name).toMatch(/^ok/)
  }
  expect(readFileSync(join(shop.root, 'pushed'), 'utf8')).toContain('how an alert will reach you')
  expect(git(shop.app, 'worktree', 'list').split('\n')).toHaveLength(1)
  expect(git(shop.appRemote, 'branch')).toBe('* main')
  expect(readdirSync(join(shop.home, '_work'))).toEqual([])
  expect([existsSync(shop.ledger()), claude.calls(), slurm.calls().map(({ name }) => name)]).toEqual([
    false,
    [],
    ['sacct', 'squeue'],
  ])
})

test('warnings do not fail it, and Slurm is left alone unless it is configured', async () => {
  const shop = workshop()
  rmSync(join(shop.mind, 'batches'), { recursive: true })

  const { code, stdout } = await shop.cli('doctor')

  expect(code).toBe(0)
  expect(stdout).toMatch(/warning +brief +No brief is due[\s\S]*warning +notify[\s\S]*Ready, with \d warnings/)
  expect(stdout).not.toContain('slurm')
})

test('every failure is found in one go, each with its mend', async () => {
  const [claude, slurm] = [
    agentStandIn('claude', { loggedOut: true }),
    slurmStandIn({ fail: { sacct: 'no database' } }),
  ]
  const shop = workshop({
    brief: { 'worker-backend': 'nobody' },
    config: {
      agents: { worker: { kind: 'claude', command: claude.command }, other: { command: ['./gone.sh'] } },
      repos: { app: { path: '../app', forge: 'github', setup: ['sh', '-c', 'echo no compiler; exit 3'] }, lib: {} },
      heart: { command: ['echo', 'fine'] },
      notify: [{ command: ['./ring.sh'] }],
      lanes: ['any', 'ral'],
    },
    env: { PATH: slurm.PATH },
    remotes: true,
  })
  rmSync(shop.mindRemote, { recursive: true })
  await shop.cli('stop', '--all')

  const { code, stdout } = await shop.cli('doctor', '--json')

  const failing = (pattern) => expect.stringMatching(new RegExp(`^failed: .*${pattern}`, 's'))
  expect(code).toBe(1)
  expect(byName(JSON.parse(stdout))).toMatchObject({
    agents: failing('"nobody".*add it under `agents`'),
    'agent worker': failing('claude auth login'),
    'agent other': failing('gone.sh does not exist. Correct its path'),
    'repo lib': failing('Clone it'),
    'forge app': failing('names no OWNER.REPO'),
    'setup app': failing('exited with 3.*no compiler.*Mend'),
    mind: failing('origin'),
    heart: failing('UNREADABLE.*must print'),
    notify: failing('ring.sh does not exist'),
    slurm: failing('no database.*cluster.prefix'),
    stop: failing('shiftledger resume --all'),
  })
  expect(git(shop.app, 'worktree', 'list').split('\n')).toHaveLength(1)
})

test('a configuration that does not read is the one failure, with its line', async () => {
  const shop = workshop()
  writeFiles(shop.mind, { 'shiftledger.yaml': 'timing:\n  stall: soon\n' })

  expect(byName(await shop.json('doctor'))).toEqual({
    config: expect.stringMatching(/^failed: .*shiftledger.yaml:2: /),
  })
})

test('a revoked rule is named, with the command that gives it back', async () => {
  const shop = workshop()
  const home = await openLedger(join(shop.home, 'ledger.jsonl'))
  const data = { mind: shop.mind, rule: 'merge', slot: 'earlier', seq: 9, reason: 'a merge was reverted' }
  await home.append([{ type: 'rule.revoked', actor: 'test', data }])
  await home.close()

  expect(byName(await shop.json('doctor')).rules).toMatch(/^warning: The merge rule is revoked.*reinstate merge/)
})

test('an agent of an untested version is a warning', async () => {
  const shop = workshop({ config: { agents: { worker: { kind: 'claude', command: ['../worker.sh'] } } } })
  shop.setWorker('echo "9.0.1 (Claude Code)"')

  expect(byName(await shop.json('doctor'))['version worker']).toMatch(/^warning: claude is at 9.0.1, .*--live/)
})

const leaveServer = 'nohup sleep 300 >/dev/null 2>&1 & echo $! >> "$GATES/pids"'

function leftBehind(shop) {
  const pids = readFileSync(join(shop.root, 'gates/pids'), 'utf8').trim().split('\n').map(Number)
  const worktrees = git(shop.app, 'worktree', 'list').split('\n').slice(1)
  return [...pids.filter(isRunning), ...worktrees, ...readdirSync(join(shop.home, '_work'))]
}

test('a live trial runs a command agent after the setup, and ends what either left running', async () => {
  const shop = workshop({
    worker: `test -f built || exit 9\n${leaveServer}\nshiftledger report usage 42\n${scripts.done}`,
    repo: { setup: ['sh', '-c', `touch built; ${leaveServer}`], check: ['true'] },
  })

  expect((await shop.json('doctor', '--live')).checks.at(-1)).toMatchObject({
    name: 'live worker in app',
    status: 'ok',
    cost: { tokens: 42, costUsd: null },
  })
  expect([leftBehind(shop), existsSync(shop.ledger())]).toEqual([[], false])
})

test('a live trial that hangs is ended at its timeout', async () => {
  const shop = workshop({ worker: scripts.wait, config: { timing: { timeout: '1s' } } })

  expect(byName(await shop.json('doctor', '--live'))['live worker in app']).toMatch(/^failed: It was ended \(timeout\)/)
})

test('a live trial that is interrupted leaves nothing behind', async () => {
  const shop = workshop({ worker: `${leaveServer}\n${scripts.wait}` })
  const pids = join(shop.root, 'gates/pids')
  writeFileSync(pids, '')
  const { child, ended } = shop.start('doctor', '--live')
  await expect.poll(() => readFileSync(pids, 'utf8')).not.toBe('')

  child.kill('SIGINT')

  expect(await ended).toMatchObject({ code: 1, stdout: expect.stringContaining('interrupted') })
  expect(leftBehind(shop)).toEqual([])
})
