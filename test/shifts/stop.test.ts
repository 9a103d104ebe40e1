import { closeSync, existsSync, openSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { tryLock } from 'fs-native-extensions'
import { expect, test } from 'vitest'
import { writeFiles } from '../support/git.js'
import { isRunning, scripts, workshop } from '../support/workshop.js'

const worker = `${scripts.wait}; ${scripts.change}`

test.each(['STOP', 'night/STOP'])('%s is read before the brief and the Mind', async (file) => {
  const shop = workshop()
  writeFiles(shop.home, { [file]: '' })
  writeFiles(shop.mind, { 'batches/night.md': 'no brief', 'shiftledger.yaml': ': [' })

  const { code, stdout } = await shop.cli('tick', 'batches/night.md', '--json')

  expect([code, JSON.parse(stdout).action, shop.events()]).toEqual([0, 'stopped', []])
})

test('a STOP file halts a running shift, which `run` leaves open, and its removal lets it go on', async () => {
  const shop = workshop({ tasks: { a: {}, b: {} }, brief: { 'max-workers': 1 }, worker })
  const running = shop.start('run', 'night', '--json')
  await shop.until('worker.spawned')

  writeFileSync(join(shop.home, 'STOP'), '')

  expect(JSON.parse((await running.ended).stdout).state).toBe('stopped')
  shop.open('a')
  await shop.until('worker.exited')
  expect((await shop.cli('session', 'a')).stdout).toContain('it has exited')
  expect(await shop.json('tick')).toMatchObject({ action: 'stopped', spawned: [] })
  expect(shop.data('shift.stopped')).toMatchObject([{ by: 'home-file' }])

  rmSync(join(shop.home, 'STOP'))
  expect((await shop.json('tick')).spawned).toEqual(['b'])
})

test('after a stop, a worker can neither tick nor resume: a person must', async () => {
  const shop = workshop({
    tasks: { a: {}, b: {} },
    brief: { 'max-workers': 1 },
    worker: `${scripts.wait}; rm "$SHIFTLEDGER_HOME/night/STOP"; shiftledger resume; shiftledger tick; ${scripts.done}`,
  })
  await shop.cli('tick', 'night')
  await shop.until('worker.spawned')
  await shop.cli('stop')
  shop.open('a')

  const [{ output }] = await shop.until('worker.exited')

  expect(output).toContain('Only a person may resume')
  expect(output).toContain('night: stopped')
  expect(await shop.json('resume')).toMatchObject({ resumed: true })
  expect((await shop.json('tick')).spawned).toEqual(['b'])
})

test('stop --kill ends the workers, keeps their work, and charges no attempt', async () => {
  const shop = workshop({ worker: `echo half >> kept.txt; shiftledger report note begun; ${worker}` })
  await shop.cli('tick', 'night')
  await shop.until('worker.reported')
  const [{ process: agent, checkouts }] = shop.data('worker.spawned')

  expect(await shop.json('stop', '--kill')).toMatchObject({ ended: ['a'], recorded: true })

  expect([isRunning(agent.pid), existsSync(join(checkouts[0].path, 'kept.txt'))]).toEqual([false, true])
  expect(await shop.json('status')).toMatchObject({
    state: 'stopped',
    tasks: [{ state: 'waiting' }],
    counters: { workersCrashed: 0 },
  })
})

test('stop --kill works while another process holds the ledger’s lock', async () => {
  const shop = workshop({ worker })
  await shop.cli('tick', 'night')
  const [{ process: agent }] = await shop.until('worker.spawned')
  const held = openSync(shop.ledger(), 'r+')
  await expect.poll(() => tryLock(held)).toBe(true)

  const stopping = shop.start('stop', '--kill')

  await expect.poll(() => isRunning(agent.pid)).toBe(false)
  expect([existsSync(join(shop.home, 'night/STOP')), shop.events('shift.stopped')]).toEqual([true, []])
  closeSync(held)
  await stopping.ended
  expect(shop.data('shift.stopped')).toMatchObject([{ kill: true }])
})

test('close ends a live worker, commits, and frees the Mind', async () => {
  const shop = workshop({ worker })
  await shop.cli('tick', 'night')
  const [{ process: agent }] = await shop.until('worker.spawned')

  expect(await shop.json('close')).toMatchObject({ state: 'closed', counters: { workersCrashed: 0 } })

  expect([isRunning(agent.pid), existsSync(join(shop.mind, 'active/a.md'))]).toEqual([false, true])
  expect(await shop.json('audit')).toMatchObject({ ok: true })
})
