import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commit, git } from '../support/git.js'
import { byTask, expectCleanAudit, glance, ok, onMain, reasonsOf } from '../support/reviewing.js'
import { isRunning, scripts, workshop } from '../support/workshop.js'

const sh = (script) => ['sh', '-c', script]
const personsLeases = (shop) => shop.data('lease.granted').filter(({ cause }) => cause === 'person')
const stepsOf = (shop) => personsLeases(shop).map(({ role, gathers }) => gathers ?? role)

test('after the close it updates the branch and gathers every kind of evidence, twice, and merges nothing', async () => {
  const shop = workshop({ tasks: { a: glance('a') }, repo: { check: ['true'] } })
  await ok(shop, 'run', 'night')
  commit(shop.app, { 'other.txt': 'new\n' })

  const first = await shop.cli('recheck', 'a')

  expect(first.code, first.stderr + first.stdout).toBe(0)
  expect(first.stderr).toMatch(
    /Updating shiftledger\/a from main\.[\s\S]*Its check passed\.[\s\S]*Its witness passed\./,
  )
  expect(first.stdout).toMatch(/is good\.\nNext: `shiftledger merge a --shift night`\n$/)
  expect(git(shop.app, 'show', 'shiftledger/a:other.txt')).toContain('new')
  expect(await ok(shop, 'recheck', 'a')).toMatchObject({ ok: true, slot: 'night', task: 'a', refusal: null })
  const once = ['check', 'witness', 'controls', 'hunks']
  expect(stepsOf(shop)).toEqual([...once, ...once])
  expect(await shop.states()).toEqual({ a: 'done' })
  expect(onMain(shop.mind, 'batches/ledgers/night.jsonl').match(/recheck\.ended/g)).toHaveLength(2)
  await ok(shop, 'merge', 'a')
  await expectCleanAudit(shop)
})

test('a base that now breaks the change fails it twice, with no repair; one that conflicts is refused', async () => {
  const shop = workshop({ tasks: { a: { Witness: 'It reads well' } }, repo: { check: sh('test ! -e broken') } })
  await ok(shop, 'run', 'night')
  commit(shop.app, { broken: '' })

  const { code, stdout } = await shop.cli('recheck', 'a', '--json')

  expect(code).toBe(1)
  expect(JSON.parse(stdout)).toMatchObject({ ok: false, refusal: { code: 'checks-red' }, notRun: ['witness'] })
  expect(stepsOf(shop)).toEqual(['check', 'check'])
  expect(reasonsOf(await shop.json('status')).a).toContain('its checks are red')

  commit(shop.app, { 'a.txt': 'otherwise\n' })
  const refused = await shop.cli('recheck', 'a')

  expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/conflicts .* a\.txt.*shiftledger retry a/) })
  expect(shop.events('recheck.requested')).toHaveLength(1)
  await expectCleanAudit(shop)
})

test('a flaky change that now runs clean is merged by the watcher that was running all along', async () => {
  const shop = workshop({
    tasks: { a: glance('a'), b: {} },
    brief: { 'merge-cap': 1, 'max-workers': 2 },
    repo: { check: sh('[ $SHIFTLEDGER_ROLE = base ] || test -e "$GATES/warm" || { touch "$GATES/warm"; exit 1; }') },
    worker: byTask({ b: `${scripts.wait}; ${scripts.done}` }),
  })
  const watcher = shop.start('run', 'night')
  await expect.poll(() => shop.data('merge.refused').map(({ code }) => code)).toContain('flaky')

  await ok(shop, 'recheck', 'a')

  expect(await shop.until('merge.landed')).toMatchObject([{ task: 'a', by: 'watcher' }])
  shop.open('b')
  expect((await watcher.ended).code).toBe(0)
  await expectCleanAudit(shop)
})

test('a task that changed nothing is witnessed again, but never under a STOP', async () => {
  const shop = workshop({ tasks: { a: { Witness: '`test ! -e "$GATES/bad"`' } }, worker: scripts.done })
  await ok(shop, 'run', 'night')
  await ok(shop, 'stop', 'night')
  expect(await shop.json('recheck', 'a')).toMatchObject({ code: 'stopped' })
  await ok(shop, 'resume', 'night')

  expect((await ok(shop, 'recheck', 'a')).message).toContain('nothing to merge')
  shop.open('bad')
  expect(await shop.json('recheck', 'a')).toMatchObject({ refusal: { code: 'witness-failed' } })
  await expectCleanAudit(shop)
})

test.each(['SIGINT', 'SIGKILL'])('after %s its lease ends, and the closed shift is whole', async (signal) => {
  const shop = workshop({ repo: { check: sh(scripts.wait) }, realProcesses: true })
  for (const task of ['a', '(base)']) shop.open(task)
  await ok(shop, 'run', 'night')
  rmSync(join(shop.root, 'gates', 'a'))
  const before = shop.events('worker.spawned').length
  const { child, ended } = shop.start('recheck', 'a')
  const { process: check } = (await shop.until('worker.spawned', before + 1)).at(-1)
  expect(await shop.json('merge', 'a')).toMatchObject({ code: 'leased' })

  child.kill(signal)

  const { code, stdout } = await ended
  if (signal === 'SIGINT') expect([code, stdout]).toEqual([1, expect.stringContaining('its check gave no verdict')])
  await ok(shop, 'merge', 'a')
  expect(isRunning(check.pid)).toBe(false)
  expect(shop.data('lease.reaped').at(-1).outcome).toBe('interrupted')
  await expectCleanAudit(shop)
})
