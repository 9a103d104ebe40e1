import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { git } from '../../support/git.js'
import { inMinutes, workshop } from '../../support/workshop.js'
import { serve } from '../client.js'

test('only the night that was last proposed can be granted, once, and until then nothing is written', async () => {
  const shop = workshop({ tasks: { a: {}, b: { Autonomy: 'human-required' } } })
  git(shop.mind, 'rm', 'batches/night.md')
  git(shop.mind, 'commit', '--message', 'No brief yet')
  const api = await serve(shop)
  const night = (more) => ({ body: { tasks: ['a'], until: inMinutes(60), ...more } })
  expect([
    await api.refusal('propose', night({ tasks: ['A new title'] })),
    await api.refusal('propose', night({ until: inMinutes(-1) })),
    await api.refusal('newTask', { body: { title: 'Next', blockedBy: ['nobody'] } }),
    await api.refusal('importTasks', { body: { references: ['no issue'] } }),
    await api.refusal('task', { task: '../shiftledger.yaml' }),
  ]).toEqual(['404 no-task', '400 bad-request', '404 no-task', '400 usage', '404 no-task'])

  const unsound = await api.ok('propose', night({ tasks: ['b'] }))
  expect(unsound).toMatchObject({ ok: false, tasks: [{ id: 'b', runs: false }] })
  expect(await api.refusal('grant', { proposal: unsound.id })).toBe('409 not-ready')
  const sound = await api.ok('propose', night({ caps: { maxWorkers: 1, tokenBudget: 5000 } }))
  expect(await api.refusal('grant', { proposal: unsound.id })).toBe('404 no-proposal')
  expect([git(shop.mind, 'status', '--porcelain'), existsSync(join(shop.mind, 'batches'))]).toEqual(['', false])

  const { slot } = await api.ok('grant', { proposal: sound.id })
  expect(await api.refusal('grant', { proposal: sound.id })).toBe('404 no-proposal')
  await shop.until('shift.closed', 1, slot)
  expect(await api.ok('status', { slot })).toMatchObject({ caps: { workers: { limit: 1 }, tokens: { limit: 5000 } } })
  expect((await api.ok('tasks')).carried.caps).toEqual({ maxWorkers: 1, mergeCap: 0, tokenBudget: 5000 })
  api.child.kill()
  await api.ended
})
