import { expect, test } from 'vitest'
import { expectCleanAudit, filesOn, ok, prepareNext } from '../support/reviewing.js'
import { workshop } from '../support/workshop.js'

test('a task that changed nothing completes, and frees its dependant, only once it is kept', async () => {
  const shop = workshop({
    tasks: { a: {}, b: { 'Blocked-by': 'a' }, c: {}, d: { 'Blocked-by': 'c' } },
    worker: 'shiftledger report done',
  })
  await ok(shop, 'tick', 'night')
  await expect.poll(async () => (await ok(shop, 'tick', 'night')) && shop.data('merge.refused').length).toBe(2)
  expect(filesOn(shop.mind)).not.toContain('complete/a.md')

  await ok(shop, 'keep', 'a')
  await ok(shop, 'run', 'night')

  expect(await shop.states()).toEqual({ a: 'done', b: 'done', c: 'done', d: 'skipped' })
  expect(filesOn(shop.mind)).toEqual(expect.arrayContaining(['complete/a.md', 'active/c.md']))

  await ok(shop, 'keep', 'c')

  expect(filesOn(shop.mind)).toContain('complete/c.md')
  await prepareNext(shop, { tasks: ['d'] })
  expect((await ok(shop, 'run', 'second')).tasks).toContainEqual(expect.objectContaining({ id: 'd', state: 'done' }))
  await expectCleanAudit(shop)
})
