import { expect, test } from 'vitest'
import { fleet } from '../support/fleet.js'
import { git, protectMain } from '../support/git.js'
import { byTask, expectCleanAudit, filesOn, glance, ok, onMain, prepareNext, reasonsOf } from '../support/reviewing.js'
import { withPostgres } from '../support/with-postgres.js'
import { scripts } from '../support/workshop.js'
import { startGitHub } from './github/server.js'
import { issue, onGitHub } from './github/workshop.js'

test('a pull request carries its proof and merges once, and the digest is posted once, though both replies are lost', async () => {
  const proof =
    'printf "\\211PNG\\r\\n\\032\\n" > "$GATES/plot.png"; shiftledger report proof --claim "It parses" --figure "$GATES/plot.png"'
  const { github, app, mind, shop } = await onGitHub({
    brief: { issue, packet: 'yes' },
    worker: `${proof}\n${scripts.change}`,
  })
  github.loseReply('mergePullRequest')
  github.loseReply('addComment')

  const status = await ok(shop, 'run', 'night')
  await ok(shop, 'commit')
  await ok(shop, 'review', '--minutes', '2')

  expect(status.counters).toMatchObject({ merges: 1, glanceAutoMerges: 1 })
  expect(app.pulls).toMatchObject([{ state: 'MERGED', body: expect.stringContaining('Claim: It parses') }])
  expect(app.pulls[0].body).toMatch(/\*\*Proof:\*\* fails on main, passes here; its one hunk is tested.*merged into/s)
  expect(app.pulls[0].body.match(/Claim: It parses/g)).toHaveLength(1)
  expect(mind.commentsOn(7)).toMatchObject([{ body: expect.stringContaining('merged unattended') }])
  expect(shop.data('digest.posted')).toEqual([{ url: mind.commentsOn(7)[0].url }])
  // The prompt has moved to complete/ since the pull request linked it.
  expect(decodeURIComponent(app.pulls[0].body)).toContain('path:"/a.md"')
  expect(filesOn(shop.mindRemote)).toContain('complete/a.md')
  expect(onMain(shop.mindRemote, 'batches/ledgers/night.html')).toContain('src="data:image/png;base64,')
  await expectCleanAudit(shop)
})

test('a dropped task’s pull request is closed, and the same work gets a new one when it is brought back', async () => {
  const { app, shop } = await onGitHub({ tasks: { a: {} } })
  await ok(shop, 'run', 'night')

  expect((await ok(shop, 'drop', 'a')).message).toMatch(/Closed .*\/pull\/\d+/)
  expect(app.pulls).toMatchObject([{ state: 'CLOSED' }])

  await ok(shop, 'retry', 'a')
  await prepareNext(shop, {})
  expect((await ok(shop, 'run', 'second')).tasks).toMatchObject([{ standing: 'ready to merge' }])
  expect(app.pulls).toMatchObject([{ state: 'CLOSED' }, { state: 'OPEN' }])
})

test('with no checks reported it waits, then hands over; the person merges, and reverts through a protected base', async () => {
  const { app, shop } = await onGitHub({ config: { timing: { grace: '1h' } } })
  app.ci = () => ({})
  await expect
    .poll(async () => (await ok(shop, 'tick', 'night')) && shop.data('merge.refused').at(-1))
    .toMatchObject({ code: 'no-checks', waiting: true })

  shop.setConfig({ timing: { grace: '0s' } })
  expect(reasonsOf(await ok(shop, 'run', 'night'))).toEqual({ a: 'no check has run on it' })
  expect(app.pulls).toMatchObject([{ state: 'OPEN' }])

  await ok(shop, 'merge', 'a', '--shift', 'night')
  expect(onMain(shop.appRemote, 'a.txt')).toBe('fixed')
  protectMain(shop.appRemote)
  expect((await ok(shop, 'revert', 'a')).message).toContain(app.pulls[1].url)
  expect(await ok(shop, 'revert', 'a')).toMatchObject({ changed: false })
  expect(app.pulls).toHaveLength(2)
  await expectCleanAudit(shop)
})

test('a merge that the forge queues is not asked for twice, and a refresh sees it land', async () => {
  const { app, shop } = await onGitHub({ tasks: { a: {} } })
  await ok(shop, 'run', 'night')
  app.hasQueue = true

  expect((await ok(shop, 'merge', 'a')).message).toContain('is in the merge queue')
  expect(await shop.json('merge', 'a')).toMatchObject({ ok: false, code: 'in-line' })
  app.merge(1, { deleteBranch: true })

  expect(reasonsOf(await ok(shop, 'status', '--refresh'))).toEqual({ a: 'merged by a person' })
  expect(shop.events('merge.requested')).toHaveLength(1)
  expect(filesOn(shop.mindRemote)).toContain('complete/a.md')
  await expectCleanAudit(shop)
})

test('a worker that merges its own pull request is found, counted against the cap, and an audit finding', async () => {
  const push = 'echo fixed > a.txt; git add a.txt; git commit -qm Fix; git push -q origin HEAD'
  const { app, shop } = await onGitHub({
    tasks: { a: glance('a'), b: glance('b', { 'Blocked-by': 'a' }) },
    worker: byTask({ a: `${push}; ${scripts.wait}; ${scripts.done}` }),
  })
  const run = shop.start('run', 'night', '--json')
  await expect.poll(() => git(shop.appRemote, 'branch', '--list', 'shiftledger/a')).not.toBe('')

  app.merge(app.openPull('shiftledger/a').number)
  shop.open('a')

  expect(reasonsOf(JSON.parse((await run.ended).stdout))).toEqual({
    a: 'merged by its own worker',
    b: 'merge-cap is 1, and no place is left',
  })
  expect(await shop.json('audit', 'night')).toMatchObject({ ok: false, findings: [{ rule: 'worker-merge' }] })
})

test('a watcher that is killed as its pull request is opened leaves one, which the next finds', async () => {
  const { github, app, shop } = await onGitHub({ tasks: { a: {} } })
  const first = shop.start('run', 'night')
  github.intercept('createPullRequest', async (proceed) => {
    first.child.kill('SIGKILL')
    return proceed()
  })
  await first.ended

  await ok(shop, 'run', 'night')
  expect(app.pulls).toHaveLength(1)
  expect(shop.data('branch.pushed')).toMatchObject([{ pullRequest: { number: 1 } }])
  await expectCleanAudit(shop)
})

test('a blocker is looked for in the repo that it names', async () => {
  const blockedBy = (blocker) => ({ 'Blocked-by': blocker })
  const { github, app, shop } = await onGitHub({
    tasks: { a: blockedBy('upstream/app#12'), b: blockedBy('app#12'), c: blockedBy('upstream/lib#3') },
  })
  app.openIssue({ number: 12, state: 'CLOSED' })
  github.addRepo('upstream/app').openIssue({ number: 12 })
  github.addRepo('upstream/lib').openIssue({ number: 3, state: 'CLOSED' })

  await ok(shop, 'tick', 'night')
  const closed = Object.fromEntries(shop.data('blocker.seen').map(({ blocker, closed }) => [blocker, closed]))
  expect(closed).toEqual({ 'upstream/app#12': false, 'app#12': true, 'upstream/lib#3': true })
})

withPostgres('several hosts', (server) => {
  test('post the digest once between them', async () => {
    const mind = (await startGitHub()).addRepo('example/mind')
    mind.openIssue({ number: 7 })
    const team = await fleet(server, {
      tasks: { a: { Repos: 'none' } },
      brief: { issue },
      worker: `${scripts.wait}; ${scripts.done}`,
    })
    const runs = ['laptop', 'box'].map((name) => team.host(name).cli('run', 'night'))
    await expect
      .poll(async () => new Set((await team.data('tick.started')).map(({ holder }) => holder.host)).size)
      .toBe(2)
    team.open('a')

    expect((await Promise.all(runs)).map(({ exitCode }) => exitCode)).toEqual([0, 0])
    expect(mind.commentsOn(7)).toHaveLength(1)
  })
})
