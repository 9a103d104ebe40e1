import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { openLedger } from '../../src/index.js'
import { git, writeFiles } from '../support/git.js'
import { agentStandIn, slurmStandIn } from '../support/stand-ins/install.js'
import { workshop } from '../support/workshop.js'

const byName = ({ checks }) =>
  Object.fromEntries(checks.map(({ name, status, message }) => [name, `${status}: ${message}`]))

test('a sound night passes, and the checks leave nothing behind', async () => {
  const [codex, slurm] = [agentStandIn('codex'), slurmStandIn()]
  const shop = workshop({
    brief: { 'worker-backend': 'codex' },
    repo: { copy: ['.env'], setup: ['sh', '-c', 'cat .env && touch built'], check: ['true'] },
    config: {
      heart: { command: ['echo', '{"verdict":"GREEN"}'] },
      notify: [{ command: ['sh', '-c', 'cat >> ../pushed'] }],
      cluster: { prefix: ['ssh', 'gateway'] },
    },
    env: { PATH: codex.bin + delimiter + slurm.PATH },
    remotes: true,
  })
  writeFiles(shop.app, { '.env': 'A=1\n' })

  const checkup = await shop.json('doctor', '--trial-push')

  expect(checkup.ok).toBe(true)
  for (const name of [
    'git',
    'agent codex',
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
  expect(readFileSync(join(shop.root, 'pushed'), 'utf8')).toContain('how a push will reach you')
  expect(git(shop.app, 'worktree', 'list').split('\n')).toHaveLength(1)
  expect(git(shop.appRemote, 'branch')).toBe('* main')
  expect(readdirSync(join(shop.home, '_work'))).toEqual([])
  expect([existsSync(shop.ledger()), codex.calls(), slurm.calls().map(({ name }) => name)]).toEqual([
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
    'forge app': failing('GitHub|gh'),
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
