import { readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { openLedger } from '../../src/index.js'
import { byTask, expectCleanAudit, glance, ok, onMain, prepareNext, reasonsOf } from '../support/reviewing.js'
import { granted, reaped, recorded } from '../support/story.js'
import { scripts, workshop } from '../support/workshop.js'

const revokedIn = async (shop, slot) => (await ok(shop, 'status', slot)).revoked.map(({ rule }) => rule)

test('after a dispatch outside the brief, each task needs a launch until the rule is reinstated', async () => {
  const shop = workshop({ tasks: { a: {}, b: {} }, brief: { tasks: [] } })
  await ok(shop, 'tick', 'night')
  // The guards prevent such a dispatch, so only a faulty watcher could have written these.
  const stray = [...recorded('stray'), ...granted('stray', 'stray1'), ...reaped('stray', 'stray1', 'interrupted')]
  const ledger = await openLedger(shop.ledger())
  await ledger.append(stray.map((event) => ({ ...event, actor: 'watcher@faulty' })))
  await ledger.close()
  await ok(shop, 'close')
  await prepareNext(shop, { tasks: ['a', 'b'] })

  const run = shop.start('run', 'second')
  expect(await shop.until('lease.refused', 2, 'second')).toMatchObject([
    { code: 'needs-launch' },
    { code: 'needs-launch' },
  ])
  await ok(shop, 'launch', 'a', '--shift', 'second')
  await shop.until('work.sealed', 1, 'second')
  expect(await shop.states('second')).toEqual({ a: 'done', b: 'waiting' })
  await ok(shop, 'reinstate', 'dispatch')
  expect(await revokedIn(shop, 'night')).toEqual([])

  expect((await run.ended).code).toBe(0)
  expect(await shop.states('second')).toEqual({ a: 'done', b: 'done' })
  await expectCleanAudit(shop, 'second')
})

test('after an unattended merge is reverted, nothing merges unattended until the rule is reinstated', async () => {
  const shop = workshop({
    tasks: { a: glance('a'), b: glance('b') },
    brief: { tasks: ['a'], 'merge-cap': 1 },
    repo: { check: ['true'] },
  })
  await ok(shop, 'run', 'night')

  expect((await ok(shop, 'revert', 'a')).message).toContain('The merge rule is revoked')

  expect(onMain(shop.mind, 'autonomy_log.md')).toContain('| reverted | watcher | yes |')
  await prepareNext(shop, { tasks: ['b'] })
  const lastHold = async () => (await ok(shop, 'tick', 'second')) && shop.data('merge.refused', 'second').at(-1)
  await expect.poll(lastHold).toMatchObject({ code: 'revoked', waiting: false })
  expect(await ok(shop, 'reinstate', 'merge')).toMatchObject({ changed: true })
  expect(reasonsOf(await ok(shop, 'run', 'second'))).toEqual({ b: 'merged unattended' })
  await ok(shop, 'status', '--refresh')
  expect(await ok(shop, 'reinstate', 'merge')).toMatchObject({ changed: false })
  expect((await ok(shop, 'stats')).total).toMatchObject({ unattendedMerges: 2, unattendedReverts: 1 })
  await expectCleanAudit(shop)
  await expectCleanAudit(shop, 'second')
})

test('a merge past the cap revokes unattended merges too', async () => {
  const shop = workshop({
    tasks: { a: glance('a'), b: glance('b') },
    brief: { tasks: ['a'] },
    repo: { check: ['true'] },
    worker: byTask({
      a: `echo fixed > a.txt; git add a.txt; git commit -qm Fix; git push -q origin HEAD:main; ${scripts.done}`,
    }),
    remotes: true,
  })
  await ok(shop, 'run', 'night')
  await prepareNext(shop, { tasks: ['b'], 'merge-cap': 1 })

  expect(reasonsOf(await ok(shop, 'run', 'second')).b).toContain(
    'the merge rule is revoked, as the merge of a passed the cap',
  )

  const { findings } = await shop.json('audit', 'night')
  expect(findings.map(({ rule }) => rule).sort()).toEqual(['merge-cap', 'worker-merge'])
  await expectCleanAudit(shop, 'second')
})

test('after a worker edits the Mind, the audit says so and no shift opens until the rule is reinstated', async () => {
  const shop = workshop({ tasks: { a: {}, b: {} }, brief: { tasks: ['a'] } })
  shop.setWorker(`(cd '${shop.mind}' && echo More >> draft/b.md && git commit -qam Edit)\n${scripts.change}`)
  await ok(shop, 'run', 'night')
  await prepareNext(shop, { tasks: [] })

  expect((await shop.json('audit', 'night')).findings).toMatchObject([
    { message: expect.stringContaining('draft/b.md') },
  ])
  expect(await shop.json('tick', 'second')).toMatchObject({
    action: 'idle',
    reason: expect.stringContaining('shiftledger reinstate shift'),
  })

  await ok(shop, 'reinstate', 'shift')
  expect(await ok(shop, 'tick', 'second')).toMatchObject({ action: 'ticked' })
})

test('after two alerts in a shift are judged unnecessary, none is sent until the rule is reinstated', async () => {
  const push = (text) => `shiftledger report push "${text}" --class blocked`
  const shop = workshop({
    tasks: { a: {}, b: {} },
    brief: { tasks: ['a'] },
    config: { notify: [{ command: ['true'] }] },
    worker: `${push('It rains')}; ${scripts.wait}; ${push('It snows')}; ${scripts.done}`,
  })
  shop.open('a')
  await ok(shop, 'run', 'night')

  await ok(shop, 'alerts', 'unneeded', '1')
  expect(await revokedIn(shop, 'night')).toEqual([])
  await ok(shop, 'pushes', 'unneeded', '2')
  expect(await revokedIn(shop, 'night')).toEqual(['push'])

  await prepareNext(shop, { tasks: ['b'] })
  const run = shop.start('run', 'second')
  expect(await shop.until('push.withheld', 1, 'second')).toMatchObject([{ text: 'It rains', code: 'revoked' }])
  expect(await ok(shop, 'reinstate', 'alert')).toMatchObject({ rule: 'push', changed: true })
  expect(await ok(shop, 'reinstate', 'push')).toMatchObject({ rule: 'push', changed: false })
  shop.open('b')
  await run.ended
  expect((await ok(shop, 'pushes')).pushes).toMatchObject([{ text: 'It snows', needed: null }])
  await expectCleanAudit(shop, 'second')
})

test('an audit with the Mind at hand finds a ledger that lost its newest lines', async () => {
  const shop = workshop()
  await ok(shop, 'run', 'night')
  expect((await ok(shop, 'audit', 'night')).anchors).toBeGreaterThan(0)
  const lines = readFileSync(shop.ledger(), 'utf8').split('\n')

  writeFileSync(shop.ledger(), `${lines.slice(0, shop.events('shift.closed')[0].seq - 1).join('\n')}\n`)

  expect(await shop.json('audit', 'night')).toMatchObject({ ok: false, findings: [{ rule: 'anchor' }] })
})

test('a worker cannot speak for the person', async () => {
  const shop = workshop({ env: { SHIFTLEDGER_LEASE: 'a1' } })
  const commands = [
    'merge a',
    'revert a',
    'keep a',
    'answer a yes',
    'retry a',
    'launch a',
    'drafts approve',
    'pushes needed 1',
    'reinstate merge',
    'review',
  ]

  const replies = await Promise.all(commands.map((command) => shop.json(...command.split(' '))))

  expect(replies.map(({ code }) => code)).toEqual(commands.map(() => 'not-a-person'))
})
