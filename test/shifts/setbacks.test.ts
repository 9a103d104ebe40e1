import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openLedger } from '../../src/index.js'
import { git, writeFiles } from '../support/git.js'
import { scripts, workshop } from '../support/workshop.js'

test('a shift whose agent is missing does not open, and its slot can run once that is mended', async () => {
  const shop = workshop()
  const mend = /agent worker cannot start: .*worker\.sh does not exist\. Correct its path/
  rmSync(join(shop.root, 'worker.sh'))
  const registered = { type: 'mind.registered', actor: 'test', data: { mind: shop.mind, config: null } }
  const home = await openLedger(join(shop.home, 'ledger.jsonl'))
  await home.append([registered])
  await home.close()

  for (const command of [['run', 'night'], ['tick', 'night'], ['dispatch']]) {
    const { code, stdout, stderr } = await shop.cli(...command)
    expect([code, stdout + stderr], command[0]).toEqual([1, expect.stringMatching(mend)])
  }
  expect(await shop.json('brief', 'check', 'night')).toMatchObject({
    ok: true,
    warnings: [{ message: expect.stringMatching(mend) }],
  })
  expect(existsSync(shop.ledger())).toBe(false)

  shop.setWorker(scripts.done)
  expect((await shop.cli('run', 'night')).code).toBe(0)
  expect(await shop.states()).toEqual({ a: 'done' })
})

test('the shift waits while the Mind is on a branch with other tasks, and skips nothing', async () => {
  const worker = `${scripts.wait}\n${scripts.done}`
  const shop = workshop({ tasks: { a: {}, b: {} }, brief: { 'max-workers': 1 }, worker })
  git(shop.mind, 'switch', '-qc', 'other')
  git(shop.mind, 'rm', '-qr', 'draft')
  git(shop.mind, 'commit', '-qm', 'Drop the tasks')
  git(shop.mind, 'switch', '-q', 'main')
  shop.open('b')
  const running = shop.start('run', 'night')
  await shop.until('worker.spawned')

  git(shop.mind, 'switch', '-q', 'other')
  shop.open('a')
  expect(await shop.until('brief.suspended')).toMatchObject([{ reason: expect.stringContaining('git switch main') }])
  await shop.until('lease.reaped')
  expect(await shop.states()).toMatchObject({ b: 'waiting' })
  git(shop.mind, 'switch', '-q', 'main')

  expect((await running.ended).code).toBe(0)
  expect(await shop.states()).toEqual({ a: 'done', b: 'done' })
})

test('a branch that differs only in code holds nothing up', async () => {
  const shop = workshop({ worker: `${scripts.wait}\n${scripts.done}` })
  await shop.cli('tick', 'night')
  git(shop.mind, 'switch', '-qc', 'feature')
  writeFiles(shop.mind, { 'code.txt': 'new\n' })
  git(shop.mind, 'add', 'code.txt')
  git(shop.mind, 'commit', '-qm', 'Add code')

  expect(await shop.json('tick', 'night')).toMatchObject({ action: 'ticked' })
})
