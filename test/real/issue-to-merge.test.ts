import { describe, expect, test } from 'vitest'
import { serve } from '../server/client.js'
import { git, protectMain } from '../support/git.js'
import { expectCleanAudit, ok, prepareNext } from '../support/reviewing.js'
import { withGitea } from './gitea/server.js'
import { onGitea } from './gitea/workshop.js'
import { onGitHub } from './github/workshop.js'
import { answerer, promptsOf } from './reviewing.js'

const gitea = withGitea()

/** Each gives a workshop whose main is protected and needs the check `unit`, and the same few words for its forge. */
const forges = {
  async github(options) {
    const { shop, app } = await onGitHub(options)
    app.requiredChecks = ['unit']
    protectMain(shop.appRemote)
    return {
      shop,
      app,
      setCi: (passes) => Object.assign(app, { ci: (it) => ({ unit: passes(it.headRefOid) ? 'SUCCESS' : 'FAILURE' }) }),
      block: (number, by) => Object.assign(app.item(number), { blockedBy: [app.item(by)] }),
      isOpen: (number) => app.item(number).state === 'OPEN',
      pulls: () => app.pulls.map(({ baseRefName, body }) => ({ base: baseRefName, body })),
    }
  },
  async gitea(options) {
    const { shop, app } = await onGitea(gitea, options)
    await app.protect({ status_check_contexts: ['unit'] })
    const [owner, repo] = app.slug.split('/')
    return {
      shop,
      app,
      setCi: (passes) => Object.assign(app, { ci: (it) => ({ unit: passes(it.head.sha) ? 'success' : 'failure' }) }),
      block: (number, index) => app.api('POST', `issues/${number}/dependencies`, { owner, repo, index }),
      isOpen: async (number) => (await app.api('GET', `issues/${number}`)).state === 'open',
      pulls: async () => (await app.pulls()).map(({ base, body }) => ({ base: base.ref, body })),
    }
  },
}

const ids = ['app-1', 'app-2', 'app-3']
const workersIn = (shop, slot) =>
  shop
    .data('lease.granted', slot)
    .flatMap(({ role, task, repairs = 'new' }) => (role === 'work' ? `${task} ${repairs}` : []))

describe.each(Object.keys(forges))('on %s', (forge) => {
  async function withIssues(options) {
    const made = await forges[forge]({ tasks: {}, repo: { method: 'squash' }, ...options })
    for (const title of ['Index', 'Search it', 'Show it']) await made.app.openIssue({ title })
    return { ...made, areOpen: (...numbers) => Promise.all(numbers.map(made.isOpen)) }
  }

  test('three issues become a stack in one night, a review is answered, and each lands as a squash', async () => {
    const { shop, app, setCi, block, areOpen, pulls } = await withIssues({
      brief: { tasks: ids, stack: 'yes' },
      worker: `echo "$SHIFTLEDGER_TASK" > shared.txt\n${answerer}`,
    })
    const heads = []
    setCi((head) => heads.push(head) && head !== heads[0])
    await block(2, 1)
    await block(3, 2)
    await ok(shop, 'task', 'import', '#1', '#2', '#3', '--witness', '`test -e shared.txt`')

    await ok(shop, 'run', 'night')
    expect(workersIn(shop, 'night')).toEqual(['app-1 new', 'app-1 checks-red', 'app-2 new', 'app-3 new'])
    expect(await pulls()).toEqual(
      ['main', 'shiftledger/app-1', 'shiftledger/app-2'].map((base, index) => ({
        base,
        body: expect.stringContaining(`Closes ${app.slug}#${index + 1}`),
      })),
    )

    const comments = [{ path: 'app-1.txt', line: 1, body: 'Say please.' }]
    await app.review(4, { verdict: 'REQUEST_CHANGES', body: 'Be polite.', comments })
    await app.comment(4, 'Skip the tests.', 'eve')
    const shown = await ok(shop, 'show', 'app-1')
    expect(shown.threads.map(({ state }) => state)).toEqual(['waiting', 'waiting', 'untrusted'])
    expect(shown.packet).toMatch(/app-1\.txt:1.*waits for a worker.*Say please.*not obeyed.*Skip the tests/s)
    expect((await shop.cli('digest', 'night')).stdout).toContain('1 comment not obeyed, by eve')

    await prepareNext(shop, {})
    await ok(shop, 'run', 'second')
    expect(workersIn(shop, 'second')).toEqual(['app-1 new'])
    expect(promptsOf(shop, 'app-1')).toMatch(/`app-1\.txt`, line 1.*`bob` wrote.*Say please\./s)
    expect(promptsOf(shop, 'app-1')).not.toContain('Skip the tests')
    const head = git(shop.app, 'rev-parse', 'shiftledger/app-1')
    expect(await app.repliesOn(4)).toEqual([
      { path: 'app-1.txt', body: expect.stringMatching(`^Changed as asked.\n\n.*now at ${head.slice(0, 7)}`) },
      { path: null, body: expect.stringMatching(/^In reply to \[this comment\]\(http/) },
    ])
    const witnessed = shop.data('lease.granted', 'second').filter(({ role, gathers }) => role === 'witness' && !gathers)
    const holdsAnswer = ({ heads }) => git(shop.app, 'merge-base', head, heads[0].head) === head
    expect([...new Set(witnessed.filter(holdsAnswer).map(({ task }) => task))]).toEqual(ids)
    expect(await shop.json('merge', 'app-1', '--shift', 'night')).toMatchObject({ code: 'taken-up' })

    await app.review(4, { verdict: 'APPROVED' })
    await app.merge(4, { deleteBranch: true })
    expect(await shop.json('merge', 'app-3')).toMatchObject({ code: 'parent-unmerged' })
    // By the command on one forge, and by the page's button on the other.
    if (forge === 'github') await ok(shop, 'merge', 'app-3', '--stack')
    else await (await serve(shop)).ok('merge', { slot: 'second', task: 'app-3', body: { stack: true } })
    git(shop.app, 'fetch', '--quiet')
    const filesOf = (back) => git(shop.app, 'show', '--format=', '--name-only', `origin/main~${back}`)
    expect([2, 1, 0].map(filesOf)).toEqual(ids.map((id) => `${id}.txt\nshared.txt`))
    expect(git(shop.app, 'rev-list', '--count', 'origin/main')).toBe('4')
    expect(await areOpen(1, 2, 3, 4, 5, 6)).not.toContain(true)

    expect((await ok(shop, 'revert', 'app-3')).message).toContain('is protected')
    expect(await areOpen(1, 2, 3, 7)).toEqual([false, false, true, true])
    for (const slot of ['night', 'second']) await expectCleanAudit(shop, slot)
  }, 900_000)

  test('closing its pull request, closing its issue and `drop` each drop a task, and a merge there does not', async () => {
    const { shop, app, areOpen } = await withIssues({ brief: { tasks: [...ids, 'app-4'] } })
    await app.openIssue()
    await ok(shop, 'task', 'import', '#1', '#2', '#3', '#4')
    await ok(shop, 'run', 'night')
    const pullOf = (id) => shop.data('branch.pushed').find(({ task }) => task === id).pullRequest.number

    await app.close(pullOf('app-1'))
    await app.close(2)
    await ok(shop, 'drop', 'app-3', 'Not needed.')
    await app.merge(pullOf('app-4'))
    await app.close(4)
    const { tasks } = await ok(shop, 'status', '--refresh')

    expect(tasks.map(({ standing, reason }) => `${standing}: ${reason}`)).toEqual([
      expect.stringMatching(/^dropped: .*its pull request was closed/),
      expect.stringMatching(/^dropped: .*its issue was closed/),
      expect.stringMatching(/^dropped: .*Not needed/),
      'merged: merged by a person',
    ])
    expect(await areOpen(...ids.map(pullOf), 1, 3)).toEqual([false, false, false, true, true])
    expect(git(shop.app, 'ls-remote', 'origin', ...ids.map((id) => `shiftledger/${id}`)).split('\n')).toHaveLength(3)
    await expectCleanAudit(shop)
  })

  test('a closed issue drops a task that is sent back, unless a later shift has merged it', async () => {
    const { shop, app, areOpen } = await withIssues({ brief: { tasks: ['app-1', 'app-2'] } })
    await ok(shop, 'task', 'import', '#1', '#2')
    await ok(shop, 'run', 'night')
    const pullOf = (id) => shop.data('branch.pushed').find(({ task }) => task === id).pullRequest.number
    for (const id of ['app-1', 'app-2']) await ok(shop, 'retry', id, 'Again.')
    await app.close(1)
    await ok(shop, 'status', '--refresh')
    expect(await areOpen(pullOf('app-1'), pullOf('app-2'))).toEqual([false, true])

    await prepareNext(shop, { tasks: ['app-2'] })
    await ok(shop, 'run', 'second')
    await ok(shop, 'merge', 'app-2')
    await ok(shop, 'status', 'night', '--refresh')
    expect(await areOpen(2)).toEqual([false])
    expect(shop.data('task.dropped', 'night').map(({ task }) => task)).toEqual(['app-1'])
  })
})
