import { expect, test } from 'vitest'
import { commit } from '../support/git.js'
import { expectCleanAudit, glance, ok, onMain } from '../support/reviewing.js'
import { scripts, workshop } from '../support/workshop.js'

const check = ['sh', '-c', 'test ! -e broken || { echo "not ok 1 - adds up"; exit 1; }']

test('two tasks on a red base spend two sessions; a third turns it green, and all three merge', async () => {
  const shop = workshop({
    tasks: { a: glance('a'), b: glance('b'), c: glance('c') },
    brief: { 'merge-cap': 3, 'max-workers': 1, 'max-sessions': 9 },
    repo: { check },
    worker: `[ "$SHIFTLEDGER_TASK" != c ] || rm broken; ${scripts.change}`,
  })
  commit(shop.app, { broken: '' })
  const { checks } = await shop.json('doctor')
  expect(checks).toContainEqual({ name: 'setup app', status: 'warning', message: expect.stringContaining('adds up') })

  const { counters, tasks } = await ok(shop, 'run', 'night')

  const grants = shop.data('lease.granted')
  expect(grants.filter(({ agent }) => agent).map(({ task }) => task)).toEqual(['a', 'b', 'c'])
  expect(grants.filter(({ gathers }) => gathers === 'base')).toHaveLength(1)
  const held = shop.data('merge.refused').filter(({ code, waiting }) => code === 'base-red' && !waiting)
  expect(held.map(({ task }) => task)).toEqual(['a', 'b'])
  expect([counters.merges, tasks.map(({ id }) => id)]).toEqual([3, ['a', 'b', 'c']])
  expect(onMain(shop.mind, 'batches/night.md')).not.toContain('(base)')
  await expectCleanAudit(shop)
})
