import { expect, test } from 'vitest'
import { git } from '../support/git.js'
import { expectCleanAudit, ok, onMain, reasonsOf } from '../support/reviewing.js'
import { replies } from './github/server.js'
import { onGitHub, outcomeOf, repairer, untilHeld } from './github/workshop.js'

test('a labeler that passes at once merges nothing; the tests fail, are repaired, and the witnessed head merges', async () => {
  const { github, app, shop } = await onGitHub({ worker: repairer })
  // The tests report only after the first look.
  app.ci = ({ headRefOid }) => {
    const unit = app.tryGit('show', `${headRefOid}:repair.txt`) ? 'SUCCESS' : 'FAILURE'
    return { labeler: 'SUCCESS', ...(shop.events('change.seen').length > 0 && { unit }) }
  }

  expect((await ok(shop, 'run', 'night')).counters).toMatchObject({ merges: 1 })

  expect(shop.data('change.seen')[0].checks).toBe('green')
  expect(onMain(shop.appRemote, 'repair.txt')).toContain('unit: failure')
  const [{ head }] = shop.data('lease.granted').findLast(({ role }) => role === 'witness').heads
  expect(git(shop.appRemote, 'rev-parse', 'main^2')).toBe(head)
  expect(github.asked('mergePullRequest')).toMatchObject([{ input: { expectedHeadOid: head } }])
  expect(app.pulls).toHaveLength(1)
  await expectCleanAudit(shop)
})

test('it waits for a required check, then a required review, and says for what', async () => {
  const { github, app, shop } = await onGitHub()
  app.requiredChecks = ['build']
  const run = shop.start('run', 'night', '--json')
  expect(await untilHeld(shop, 'forge-rules')).toContain('build: expected')

  Object.assign(app, { ci: () => ({ build: 'SUCCESS' }), requiresReview: true })
  await expect.poll(() => untilHeld(shop, 'forge-rules')).toContain('a required review')
  expect(shop.events('merge.reserved')).toEqual([])
  app.pull(1).review = 'APPROVED'

  expect((await outcomeOf(run)).a).toContain('merged unattended')
  expect(github.asked('mergePullRequest')).toHaveLength(1)
  await expectCleanAudit(shop)
})

test('a check that asks for action goes to the person, with no repair', async () => {
  const { app, shop } = await onGitHub()
  app.ci = () => ({ deploy: 'ACTION_REQUIRED' })

  expect(reasonsOf(await ok(shop, 'run', 'night')).a).toContain('deploy: action_required')
  expect(shop.data('lease.granted').filter(({ role }) => role === 'work')).toHaveLength(1)
})

test('a check that fails on the base too is waited for there, and spends no repair', async () => {
  const { app, shop } = await onGitHub()
  Object.assign(app, { ci: () => ({ unit: 'FAILURE' }), baseChecks: { unit: null } })
  const run = shop.start('run', 'night', '--json')
  expect(await untilHeld(shop, 'checks-pending')).toContain('main is checked')
  app.baseChecks = { unit: 'FAILURE' }

  expect((await outcomeOf(run)).a).toContain('main is red too')
  expect(shop.data('lease.granted').filter(({ role }) => role === 'work')).toHaveLength(1)
  await expectCleanAudit(shop)
})

test('an outage at every step is waited out', async () => {
  const { github, shop } = await onGitHub()
  await github.goAway()
  const run = shop.start('run', 'night', '--json')
  await shop.until('closeout.failed')
  github.fault('PullRequestByNumber', replies.rateLimit)
  github.fault('mergePullRequest', replies.dropped)
  await github.comeBack()

  expect((await outcomeOf(run)).a).toContain('merged unattended')
  expect(shop.data('closeout.failed').map(({ step }) => step)).toEqual(expect.arrayContaining(['publish', 'look']))
  expect(github.asked('mergePullRequest')).toHaveLength(2)
  await expectCleanAudit(shop)
})
