import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { openProcesses } from '../../src/adapters/processes/index.js'
import { openLog } from '../../src/store/open.js'
import { inMinutes, scripts, workshop } from '../support/workshop.js'

const waiting = `echo "$SHIFTLEDGER_TASK" >> "$GATES/started"; ${scripts.wait}; ${scripts.done}`
const started = (shop) => readFileSync(join(shop.root, 'gates/started'), 'utf8').trim().split('\n').sort()

test('eight ticks at once start one worker per task', async () => {
  const shop = workshop({ tasks: { a: {}, b: {} }, worker: waiting, brief: { 'max-workers': 5 } })

  const ticks = await Promise.all(Array.from({ length: 8 }, () => shop.json('tick', 'night')))

  expect(ticks.flatMap(({ spawned }) => spawned).sort()).toEqual(['a', 'b'])
  await expect.poll(() => started(shop)).toEqual(['a', 'b'])
  expect(['shift.opened', 'lease.granted', 'tick.ended'].map((type) => shop.events(type).length)).toEqual([1, 2, 8])
})

test('a held lock makes a tick back off, and a dead, stale or future one does not', async () => {
  const shop = workshop({ brief: { shadow: 'yes' } })
  await shop.cli('tick', 'night')
  const [{ holder }] = shop.data('tick.started')
  const log = openLog(shop.ledger())
  onTestFinished(() => log.close())
  const tickUnder = async (who, age = 0) => {
    await log.append([{ type: 'tick.started', actor: 'test', data: { tick: 'held', holder: who } }], {
      at: Date.now() - age,
    })
    return (await shop.json('tick', 'night')).action
  }
  const alive = await openProcesses(holder.host, shop.home).self()

  expect(await tickUnder(alive)).toBe('busy')
  expect(await tickUnder(holder)).toBe('ticked')
  expect(await tickUnder(alive, 10 * 60_000)).toBe('ticked')
  expect(await tickUnder(alive, -60 * 60_000)).toBe('ticked')
})

test('a lease is never spawned twice, however many supervisors are started for it', async () => {
  const shop = workshop({ worker: waiting })
  await shop.cli('tick', 'night')
  const [{ lease }] = await shop.until('worker.spawned')

  const again = await Promise.all([1, 2].map(() => shop.cli('supervise', lease, '--shift', 'night')))

  expect(again.map(({ code }) => code)).toEqual([0, 0])
  await expect.poll(() => started(shop)).toEqual(['a'])
  expect(shop.events('worker.spawned')).toHaveLength(1)
})

test.each([
  ['max-workers', 1, ['a']],
  ['max-sessions', 2, ['a', 'b']],
  ['token-budget', 0, []],
])('%s of %i refuses the next spawn, and says so', async (cap, value, spawned) => {
  const shop = workshop({ tasks: { a: {}, b: {}, c: {} }, worker: waiting, brief: { 'max-workers': 3, [cap]: value } })

  expect(await shop.json('tick', 'night')).toMatchObject({ action: 'ticked', spawned })
  expect(shop.data('lease.refused').at(-1)).toMatchObject({ task: 'c', code: cap })
})

describe('nothing starts, and no ledger begins, under', () => {
  test.each([
    [
      'a cap that is no number',
      { 'max-workers': 'two' },
      1,
      /^batches\/night.md:\d+: max-workers must be a whole number/,
    ],
    ['an expired brief', { dispatched: inMinutes(-9), 'review-at': inMinutes(-1) }, 0, /the shift ended/],
    ['a brief written the evening before', { dispatched: inMinutes(30) }, 0, /nothing starts before/],
  ])('%s', async (_name, brief, status, reason) => {
    const shop = workshop({ brief })

    const { code, stdout } = await shop.cli('tick', 'batches/night.md', '--json')

    expect(code).toBe(status)
    expect(JSON.parse(stdout)).toMatchObject({ action: 'idle', spawned: [], reason: expect.stringMatching(reason) })
    expect(existsSync(shop.ledger())).toBe(false)
  })
})

test('a refused spawn leaves no live lease, and costs no attempt or session', async () => {
  const shop = workshop({ brief: { 'max-sessions': 1, tasks: [] } })
  await shop.cli('tick', 'night')
  rmSync(join(shop.root, 'worker.sh'))
  shop.setBrief({ tasks: ['a'] })

  expect(await shop.json('tick', 'night')).toMatchObject({ action: 'ticked', spawned: [] })
  expect(await shop.json('status')).toMatchObject({
    tasks: [{ state: 'waiting', reason: expect.stringContaining('worker.sh') }],
    counters: { sessions: 0, workersCrashed: 0 },
    caps: { workers: { used: 0 } },
  })

  shop.setWorker(scripts.change)
  expect((await shop.json('tick', 'night')).spawned).toEqual(['a'])
})

test('an edit to the brief takes effect at the next tick, and a half-saved one pauses dispatch but not reaping', async () => {
  const shop = workshop({ tasks: { a: {}, b: {}, c: {} }, worker: waiting, brief: { 'max-workers': 1 } })
  await shop.cli('tick', 'night')
  writeFileSync(join(shop.mind, 'batches/night.md'), '# Batch\n- review-')
  shop.open('a')
  await shop.until('worker.exited')

  expect(await shop.json('tick', 'night')).toMatchObject({ action: 'idle', spawned: [] })
  expect(await shop.states()).toEqual({ a: 'done', b: 'waiting', c: 'waiting' })

  shop.setBrief({ 'max-workers': 2, 'max-sessions': 2 })
  expect((await shop.json('tick', 'night')).spawned).toEqual(['b'])
  expect(shop.data('brief.amended')).toMatchObject([{ brief: { maxWorkers: 2, maxSessions: 2 } }])
})

test('past review-at nothing starts; workers get the late window, are ended with their work kept, and the shift closes once', async () => {
  const shop = workshop({
    tasks: { a: {}, b: {} },
    worker: `echo half > kept.txt; ${waiting}`,
    brief: { 'max-workers': 1 },
  })
  await shop.cli('tick', 'night')
  const [{ checkouts }] = await shop.until('worker.spawned')
  await expect.poll(() => started(shop)).toEqual(['a'])

  shop.setBrief({ dispatched: inMinutes(-90), 'review-at': inMinutes(-44), 'max-workers': 2 })
  expect(await shop.json('tick', 'night')).toMatchObject({ action: 'idle', spawned: [] })
  expect(await shop.states()).toEqual({ a: 'running', b: 'waiting' })

  shop.setBrief({ dispatched: inMinutes(-90), 'review-at': inMinutes(-46) })
  await shop.cli('tick', 'night')
  expect(await shop.json('status')).toMatchObject({ state: 'closed', counters: { workersCrashed: 0 } })
  expect(shop.data('lease.reaped')).toMatchObject([{ outcome: 'interrupted', reason: 'it was ended with the shift' }])
  expect(readFileSync(join(checkouts[0].path, 'kept.txt'), 'utf8')).toBe('half\n')

  const length = shop.events().length
  expect(await shop.json('tick', 'night')).toMatchObject({ action: 'idle', reason: 'the shift is closed' })
  expect(shop.events()).toHaveLength(length)
})

test('the home comes from the flag, else either variable, else the state folder, and only its owner can read it', async () => {
  const shop = workshop({ brief: { shadow: 'yes' } })
  const at = (name) => join(shop.root, name)
  const stopWith = async (env, ...args) => {
    const child = spawn(join(import.meta.dirname, '../../bin/shiftledger.js'), ['stop', 'night', ...args], {
      cwd: shop.mind,
      env: { ...process.env, ...env },
    })
    await once(child, 'close')
  }
  const all = { XDG_STATE_HOME: at('state'), PYAUTO_ORCHESTRATOR_HOME: at('old'), SHIFTLEDGER_HOME: at('new') }

  await Promise.all([
    stopWith(all, '--home', at('flag')),
    stopWith(all),
    stopWith({ ...all, SHIFTLEDGER_HOME: '' }),
    stopWith({ XDG_STATE_HOME: at('state') }),
  ])

  for (const home of ['flag', 'new', 'old', 'state/shiftledger']) {
    expect([existsSync(at(`${home}/night/STOP`)), statSync(at(home)).mode & 0o777], home).toEqual([true, 0o700])
  }
})

test('the projections in the home can be deleted, and nothing changes', async () => {
  const shop = workshop({ brief: { shadow: 'yes' } })
  await shop.cli('tick', 'night')
  const views = ['counters.json', 'digest.md', 'tick.log'].map((name) => join(shop.home, 'night', name))
  const read = () => views.slice(0, 2).map((path) => readFileSync(path, 'utf8'))
  const before = read()
  for (const path of views) rmSync(path)

  await shop.cli('tick', 'night')

  expect(read()).toEqual(before)
  expect(before[1]).toBe((await shop.cli('digest')).stdout)
})
