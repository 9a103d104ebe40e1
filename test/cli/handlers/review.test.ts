import { expect, test } from 'vitest'
import { workshop } from '../../support/workshop.js'

test('the review of a shift in which nothing ran asks nothing, and lets the next brief open', async () => {
  const shop = workshop({ tasks: { a: { Autonomy: 'human-required' }, b: {} }, brief: { tasks: ['a'] } })
  await shop.cli('run', 'night')

  expect(await shop.json('review')).toMatchObject({ finished: true, minutes: 0 })
  const { file, tasks } = await shop.json('brief', 'new', 'owl', '--task', 'a', '--task', 'b')
  expect(tasks).toEqual(['draft/a.md', 'draft/b.md'])
  expect(await shop.json('brief', 'check', file)).toMatchObject({ ok: true })
})
