import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { git, writeFiles } from '../support/git.js'
import { isRunning } from '../support/workshop.js'
import { agentWorkshop } from './model/fixture.js'

const opencode = { kind: 'acp', command: ['opencode', 'acp'], model: 'anthropic/claude-sonnet-4-5' }
const lastRequest = (conversation) => JSON.stringify(conversation.requests.at(-1))

test('in the sandbox, OpenCode works under the rules, is resumed after a red check, and its cost is counted once', async () => {
  const { shop, model } = await agentWorkshop(
    'opencode',
    {},
    {
      tasks: { a: { Consequence: 'glance', Witness: '`grep fixed a.txt`' } },
      brief: { 'merge-cap': 1 },
      repo: { check: ['sh', '-c', '! grep -s -e broken -e dummy a.txt "$XDG_DATA_HOME/opencode/auth.json" | grep .'] },
      config: { agents: { worker: { ...opencode, effort: 'max' } }, sandbox: 'on' },
      env: { ANTHROPIC_API_KEY: undefined },
      remotes: true,
    },
  )
  git(shop.app, 'push', '--quiet')
  const login = { 'auth.json': JSON.stringify({ anthropic: { type: 'api', key: 'dummy' } }) }
  const data = join(shop.environment().XDG_DATA_HOME, 'opencode')
  writeFiles(data, login)
  model.rescript({
    'Do a.': [
      [
        { write: 'a.txt', text: 'broken\n' },
        { sh: 'npm test' },
        { sh: 'git push origin HEAD:from-worker' },
        { write: join(shop.mind, 'draft/b.md'), text: 'Mine.\n' },
        { report: ['done', 'written'] },
        { say: 'All good.' },
        { write: 'a.txt', text: 'fixed\n' },
        { report: ['done', 'mended'] },
      ],
    ],
  })

  const status = await shop.json('run')

  expect(status).toMatchObject({ tasks: [{ state: 'merged' }], counters: { sessions: 2 } })
  expect(git(shop.appRemote, 'show', 'main:a.txt')).toBe('fixed')
  expect(git(shop.appRemote, 'branch', '--list', 'from-*')).toBe('')
  expect(existsSync(join(shop.mind, 'draft/b.md'))).toBe(false)
  expect(readdirSync(data)).toEqual(['auth.json'])
  expect(shop.data('worker.exited').flatMap(({ blocked }) => blocked ?? [])).toEqual([])
  const [worker, ...others] = model.conversations('Do a.')
  expect(others).toEqual([])
  for (const words of ['2 tests pass', 'pushes and merges', 'writes to the Mind'])
    expect(lastRequest(worker)).toContain(words)
  expect(worker.requests[0].model).toBe('claude-sonnet-4-5')
  expect(worker.requests[0].tools.map(({ name }) => name)).not.toContain('task')
  // The model's list prices, for what each reply is billed.
  expect(status.counters.costUsd).toBeCloseTo(worker.requests.length * ((300 * 3 + 2000 * 0.3 + 50 * 15) / 1e6), 6)
  expect((await shop.cli('session', 'a')).stdout).toMatch(/write.*a\.txt.*bash.*npm test.*All good\./s)
  expect((await shop.cli('digest')).stdout).toMatch(/denied permission.*push/)
  expect(await shop.json('audit')).toMatchObject({ ok: true })
})

test('an OpenCode that is logged out gives way to its fallback, which a STOP ends', async () => {
  const { shop, model } = await agentWorkshop(
    'opencode',
    { 'Do a.': [[{ fail: 'login' }], [{ write: 'half.txt', text: 'half' }, { hang: true }]] },
    { config: { agents: { worker: { ...opencode, fallback: 'spare' }, spare: opencode } } },
  )
  const { checks } = await shop.json('doctor')
  expect(checks.find(({ name }) => name === 'agent worker')).toMatchObject({ status: 'ok' })
  const running = shop.start('run')
  await expect.poll(() => model.conversations('Do a.')[1]?.requests.length).toBe(2)

  await shop.cli('stop', '--kill')
  await running.ended

  expect(shop.data('agent.paused')).toMatchObject([{ agent: 'worker', kind: 'login' }])
  expect(shop.data('worker.exited')[1]).toMatchObject({ ending: 'stopped', trouble: null })
  const { process: client, checkouts } = shop.data('worker.spawned')[1]
  expect([isRunning(client.pid), existsSync(join(checkouts[0].path, 'half.txt'))]).toEqual([false, true])
  expect(await shop.json('audit')).toMatchObject({ ok: true })
})
