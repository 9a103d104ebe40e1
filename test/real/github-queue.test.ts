import { expect, test } from 'vitest'
import { clone, commit, git } from '../support/git.js'
import { expectCleanAudit, ok, onMain } from '../support/reviewing.js'
import { replies } from './github/server.js'
import { onGitHub, outcomeOf, repairer } from './github/workshop.js'

async function queued(options = {}) {
  const made = await onGitHub(options)
  made.app.hasQueue = true
  const run = made.shop.start('run', 'night', '--json')
  await made.shop.until('merge.queued')
  expect(made.app.pull(1).isInMergeQueue).toBe(true)
  return { ...made, run }
}

const withdrawn = { state: 'OPEN', isInMergeQueue: false, autoMergeRequest: null }

test('what the queue ejects is repaired, queued again, and lands as the watcher’s', async () => {
  const { app, shop, run } = await queued({ worker: repairer })
  app.dequeue(1, 'failed_checks', { integration: 'FAILURE' })
  await shop.until('merge.queued', 2)
  app.merge(1)

  expect((await outcomeOf(run)).a).toContain('merged unattended')
  expect(onMain(shop.appRemote, 'repair.txt')).toContain('integration: failure')
  await expectCleanAudit(shop)
})

test('a STOP withdraws it, a resume queues it again, and the close withdraws it', async () => {
  const { app, shop, run } = await queued()
  await ok(shop, 'stop')
  expect(app.pull(1)).toMatchObject(withdrawn)
  await run.ended

  await ok(shop, 'resume')
  shop.start('run', 'night')
  await shop.until('merge.queued', 2)
  await ok(shop, 'close')

  expect(app.pull(1)).toMatchObject(withdrawn)
  expect(shop.data('merge.withdrawn').map(({ reason }) => reason)).toEqual(['the shift was stopped', 'the shift ended'])
  await expectCleanAudit(shop)
})

test('a close that leaves it queued says so and fails, and a later stop withdraws it', async () => {
  const { app, github, shop, run } = await queued()
  for (let count = 0; count < 3; count++) github.fault('dequeuePullRequest', replies.badToken)
  const warned = { code: 1, stderr: expect.stringContaining(`${app.pull(1).url} may still merge`) }

  expect([await shop.cli('close'), await run.ended]).toMatchObject([warned, warned])

  await ok(shop, 'stop', 'night')
  expect(app.pull(1)).toMatchObject(withdrawn)
})

test('a head that moves is withdrawn, and what a person takes out stays out', async () => {
  const { app, shop, run } = await queued()
  const person = clone(shop.appRemote)
  git(person, 'switch', 'shiftledger/a')
  const head = commit(person, { 'more.txt': 'more' })
  git(person, 'push')

  expect(await shop.until('merge.withdrawn')).toMatchObject([{ reason: 'its branch moved' }])
  await shop.until('merge.queued', 2)
  expect(shop.data('merge.reserved').at(-1).head).toBe(head)
  app.dequeue(1, 'manual')

  expect((await outcomeOf(run)).a).toContain('taken out of the merge queue')
  expect(app.pull(1)).toMatchObject(withdrawn)
  await expectCleanAudit(shop)
})
