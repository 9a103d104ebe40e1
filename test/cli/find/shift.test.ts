import { existsSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { serve } from '../../server/client.js'
import { writeFiles } from '../../support/git.js'
import { briefText, inMinutes, workshop } from '../../support/workshop.js'

test('a misspelt slot does not pass for a stopped shift', async () => {
  const shop = workshop()

  expect(await shop.cli('stop', 'nigth')).toMatchObject({ code: 1, stderr: expect.stringContaining('no shift nigth') })
  expect(existsSync(join(shop.home, 'nigth'))).toBe(false)
  expect(await shop.json('stop', 'night', '--all')).toMatchObject({ code: 'usage' })
})

test('under the home’s STOP, `run` still prints a status, and a tick needs no brief', async () => {
  const shop = workshop()
  writeFiles(shop.home, { STOP: '' })

  expect(await shop.json('run')).toMatchObject({ state: 'stopped', head: { seq: 0 }, counters: { sessions: 0 } })
  rmSync(join(shop.mind, 'batches'), { recursive: true })
  expect(await shop.json('tick')).toMatchObject({ action: 'stopped', spawned: [] })
})

test('a brief outside any repo keeps its Mind, and is the latest shift once it has closed', async () => {
  const shop = workshop({ brief: { shadow: 'yes' } })
  const brief = join(shop.root, 'night.md')
  renameSync(join(shop.mind, 'batches/night.md'), brief)
  await shop.cli('run', brief)

  expect(await shop.json('status', brief, '--mind', shop.app)).toMatchObject({ slot: 'night', state: 'closed' })
  expect(await shop.json('tick')).toMatchObject({ slot: 'night', action: 'idle' })
})

test('a slot that has run, here or in another home, is not accepted for another night', async () => {
  const shop = workshop({ brief: { shadow: 'yes' } })
  await shop.cli('run', 'night')
  const closed = expect.arrayContaining([{ line: 3, message: expect.stringContaining('a slot runs once') }])
  expect(await shop.json('brief', 'check', 'night')).toMatchObject({ ok: true, warnings: closed })

  shop.setBrief({ 'review-at': inMinutes(600) })

  expect(await shop.json('brief', 'check', 'night')).toMatchObject({ ok: false, errors: closed })
  expect((await shop.cli('run', 'night')).stderr).toContain('a slot runs once')
  const elsewhere = await shop.json('brief', 'check', 'night', '--home', join(shop.root, 'other'))
  expect(elsewhere.errors).toMatchObject([{ message: expect.stringContaining('from another home') }])
})

test('`run` says at once that a brief for later will be refused', async () => {
  const shop = workshop()
  writeFiles(shop.mind, { 'batches/owl.md': briefText({ dispatched: inMinutes(90), 'review-at': inMinutes(99) }) })

  const { output } = shop.start('run', 'owl')

  await expect.poll(() => output.stderr).toMatch(/owl will be refused: .*night, has no review-minutes-actual/)
})

test('a shift keeps the configuration that it opened with, and another --config is said to be ignored', async () => {
  const shop = workshop({ brief: { shadow: 'yes' } })
  await shop.cli('tick', 'night')

  const other = await shop.cli('status', '--refresh', '--config', join(shop.root, 'other.yaml'))
  expect(other.stderr).toBe(`--config is ignored: night opened with ${shop.mind}/shiftledger.yaml, and keeps it.\n`)
  expect((await shop.cli('status', 'night', '--config', 'shiftledger.yaml')).stderr).toBe('')
})

test('`serve` says that its --config holds for the shifts after the open one', async () => {
  const shop = workshop({ brief: { shadow: 'yes' } })
  writeFiles(shop.root, { 'other.yaml': '' })
  await shop.cli('tick', 'night')

  const { output } = await serve(shop, '--read-only', '--config', join(shop.root, 'other.yaml'))

  await expect.poll(() => output.stderr).toMatch(/^--config holds from the next shift on: night opened with/)
})

test('a brief that ends in .MD is not passed over in silence', async () => {
  const shop = workshop()
  renameSync(join(shop.mind, 'batches/night.md'), join(shop.mind, 'batches/night.MD'))

  const { stderr } = await shop.cli('run')

  expect(stderr.match(/batches\/night\.MD will not be found as a brief\. Rename it/g)).toHaveLength(1)
})

test('an earlier shift whose --config is gone does not keep the next from opening', async () => {
  const shop = workshop({ brief: { shadow: 'yes', 'review-minutes-actual': 1 } })
  writeFiles(shop.root, { 'once.yaml': '' })
  await shop.cli('run', 'night', '--config', join(shop.root, 'once.yaml'))
  rmSync(join(shop.root, 'once.yaml'))
  shop.setBrief({}, 'owl')

  expect(await shop.cli('tick', 'owl')).toMatchObject({ code: 0, stderr: expect.stringContaining('once.yaml') })
})
