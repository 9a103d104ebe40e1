import { describe, expect, test } from 'vitest'
import { withdrawPull } from '../../src/adapters/forges/github-queue.js'
import { testForge } from '../adapters/forges/contract.js'
import { project } from '../adapters/git/task.js'
import { clone, commit, git, protectMain } from '../support/git.js'
import { replies, startGitHub } from './github/server.js'

async function hostedProject(address = undefined) {
  const [github, made] = [await startGitHub(), project({ forge: 'github' })]
  return { ...made, github, app: github.host(made.repo.path, 'example/app', address) }
}

async function published() {
  const made = await hostedProject()
  return { ...made, change: await made.finish('fix', { 'a.txt': 'a' }) }
}

describe('like every forge', () =>
  testForge({ forge: 'github', remote: true }, async (checkout) => (await startGitHub()).host(checkout)))

describe('publish', () => {
  test('opens one pull request though a reply is lost, and updates it within GitHub’s limits', async () => {
    const { github, app, repo, forge, prepare, publish } = await hostedProject()
    const checkout = await prepare()
    commit(checkout.path, { 'a.txt': 'a' })
    github.loseReply('createPullRequest')
    await expect(publish(checkout)).rejects.toThrow('502')
    const change = await publish(checkout)
    await forge.publish(repo, change, { title: `-x\n${'t'.repeat(300)}`, body: `first${'.'.repeat(200_000)}last` })
    expect(change.pullRequest).toEqual({ number: 1, url: 'https://github.com/example/app/pull/1' })
    expect(app.pulls).toMatchObject([
      { title: expect.stringMatching(/^-x t+…$/), body: expect.stringMatching(/^<!--.*-->\nfirst\.+…\n\n<!--.*-->$/) },
    ])
    app.pulls[0].body += '\r\n\r\nLooks right.'
    await forge.describe(repo, change.pullRequest, 'The evidence')
    expect(app.pulls).toMatchObject([
      {
        title: expect.stringMatching(/^-x/),
        body: expect.stringMatching(/^<!--.*\nThe evidence\n\n<!--.*\r\n\r\nLooks right\.$/),
      },
    ])
  })

  test('passes over a fork’s pull request, and finished ones of earlier rounds', async () => {
    const { app, change, finish, poll } = await published()
    app.merge(1)
    await finish('fix', { 'b.txt': 'b' })
    app.pull(2).state = 'CLOSED'
    app.openPull(change.branch, { isCrossRepository: true, headRefOid: 'f'.repeat(40) })
    const third = await finish('fix', { 'c.txt': 'c' })
    expect(third.pullRequest.number).toBe(4)
    expect((await poll({ ...third, pullRequest: null })).state).toBe('open')
    expect((await poll({ ...change, pullRequest: null })).state).toBe('merged')
  })

  test('finds the pull request that a worker opened and merged itself', async () => {
    const { app, remote, prepare, publish, poll } = await hostedProject()
    const checkout = await prepare()
    commit(checkout.path, { 'a.txt': 'a' })
    git(checkout.path, 'push', 'origin', 'HEAD')
    app.openPull(checkout.branch)
    const landed = app.merge(1, { deleteBranch: true })
    const change = await publish(checkout)
    expect([change.pullRequest.number, (await poll(change)).merge.commit]).toEqual([1, landed])
    expect(git(remote, 'branch')).toBe('* main')
  })

  test('opens none for work that a worker pushed to the base', async () => {
    const { prepare, publish, poll } = await hostedProject()
    const checkout = await prepare()
    commit(checkout.path, { 'a.txt': 'a' })
    git(checkout.path, 'push', 'origin', 'HEAD:main')
    const change = await publish(checkout)
    expect([change.pullRequest, (await poll(change)).state]).toEqual([null, 'merged'])
  })

  test('names the origin to gh, behind an ssh alias and beside an upstream', async () => {
    const { github, app, repo, finish } = await hostedProject('git@github.com-work:example/app.git')
    const upstream = github.addRepo('upstream/app', app.bare)
    git(repo.path, 'remote', 'add', 'upstream', 'https://github.com/upstream/app.git')
    await finish('fix', { 'a.txt': 'a' })
    expect([app.pulls.length, upstream.pulls.length]).toEqual([1, 0])
  })

  test('reads no error as nothing to publish', async () => {
    const { github, finish } = await hostedProject()
    github.fault('createPullRequest', replies.error('No commits between main and shiftledger/fix'))
    await expect(finish('fix', { 'a.txt': 'a' })).rejects.toThrow('No commits between')
  })
})

describe('look', () => {
  test('takes four requests for labels, checks, comments and state, and a fifth for the base of a red change', async () => {
    const { github, app, change, poll } = await published()
    Object.assign(app.pull(1), { labels: ['decision-taken'], checks: { lint: 'SUCCESS', unit: 'FAILURE' } })
    const earlier = github.asked().length
    expect(await poll(change)).toMatchObject({ labels: ['decision-taken'], checks: 'red', detail: 'unit: failure' })
    expect(github.asked().slice(earlier)).toHaveLength(5)
    app.pull(1).state = 'CLOSED'
    expect((await poll(change)).state).toBe('closed')
  })

  test('waits for the required checks, and for those that every recent change had before its merge', async () => {
    const { app, change, poll } = await published()
    Object.assign(app, { requiredChecks: ['build'], rulesetChecks: ['scan'], ci: () => ({ labeler: 'SUCCESS' }) })
    const merged = { state: 'MERGED', mergedAt: '2026-11-04T08:00:00Z' }
    const usual = { labeler: 'SUCCESS', unit: 'SUCCESS', 'after-merge': 'SUCCESS' }
    app.openPull('earlier', { ...merged, checks: usual })
    app.openPull('later', { ...merged, checks: { ...usual, docs: 'SUCCESS' } })
    const detail = 'build: expected, scan: expected, unit: expected'
    expect(await poll(change)).toMatchObject({ checks: 'pending', detail })
    app.ci = () => ({ build: 'SUCCESS', scan: 'SUCCESS', labeler: 'SUCCESS', unit: 'SKIPPED' })
    expect((await poll(change)).checks).toBe('green')
  })

  test('says what GitHub awaits, and what needs a person', async () => {
    const { app, change, poll } = await published()
    const demands = async (fields) => {
      Object.assign(app.pull(1), fields)
      const { awaits, needsPerson } = await poll(change)
      return { awaits, needsPerson }
    }
    expect(await demands({ blocked: true })).toEqual({ awaits: expect.stringContaining('a rule of main') })
    expect(await demands({ review: 'REVIEW_REQUIRED' })).toEqual({ awaits: 'a required review' })
    expect(await demands({ review: 'CHANGES_REQUESTED' })).toEqual({ needsPerson: 'someone has requested changes' })
    expect(await demands({ isDraft: true })).toEqual({ needsPerson: 'its pull request is a draft' })
  })

  test('does not take green for an answer while GitHub lags', async () => {
    const { app, change, poll } = await published()
    app.pull(1).computing = true
    expect((await poll(change)).checks).toBe('pending')
    Object.assign(app.pull(1), { computing: false, lagging: true })
    const head = commit(change.path, { 'b.txt': 'b' })
    git(change.path, 'push', 'origin', 'HEAD')
    expect(await poll(change)).toMatchObject({ head, checks: 'pending' })
  })

  test('finds a merge with a person’s last commit, and GitHub’s revert of it', async () => {
    const { app, repo, remote, change, poll } = await published()
    const person = clone(remote)
    git(person, 'switch', change.branch)
    const head = commit(person, { 'a.txt': 'better' })
    git(person, 'push')
    const landed = app.merge(1, { deleteBranch: true })
    git(person, 'switch', 'main')
    git(person, 'pull')
    commit(person, { 'x.txt': 'x' }, 'Revert "Another"\n\nReverts example/app#12')
    const revertedBy = commit(person, { 'a.txt': '' }, 'Revert "Fix it" (#2)\n\nReverts example/app#1')
    git(person, 'push')
    expect(await poll(change)).toMatchObject({ state: 'merged', head, merge: { commit: landed, revertedBy } })
    expect(git(repo.path, 'cat-file', '-t', head)).toBe('commit')
  })

  test('tells a missing login, which is permanent, from an outage', async () => {
    const { github, change, poll } = await published()
    const codes = { rateLimit: 'rate-limited', badGateway: 'gh', dropped: 'gh', badToken: 'gh-login' }
    for (const [reply, code] of Object.entries(codes)) {
      github.fault('PullRequestByNumber', replies[reply])
      await expect(poll(change)).rejects.toMatchObject({ code })
    }
    delete process.env.GH_TOKEN
    await expect(poll(change)).rejects.toMatchObject({ code: 'gh-login' })
  })
})

describe('merge', () => {
  test('pins the head, tries again when the base moved, and believes the state over a lost reply', async () => {
    const { github, remote, change, merge } = await published()
    github.fault('mergePullRequest', replies.error('Base branch was modified. Review and try the merge again.'))
    github.loseReply('mergePullRequest')
    expect(await merge(change)).toEqual({ commit: git(remote, 'rev-parse', 'main') })
    const input = { mergeMethod: 'MERGE', expectedHeadOid: change.head, commitHeadline: 'Fix it (#1)' }
    expect(github.asked('mergePullRequest')).toMatchObject([{ input }, { input }])
  })

  test('a commit that is pushed at the last moment does not merge', async () => {
    const { github, app, change, merge } = await published()
    github.intercept('mergePullRequest', (proceed) => {
      commit(change.path, { 'b.txt': 'unwitnessed' })
      git(change.path, 'push', 'origin', 'HEAD')
      return proceed()
    })
    expect((await merge(change)).refused).toContain('Head branch was modified')
    expect(app.tipOf('main')).toBe(change.from)
  })

  test('tells refused from unknown', async () => {
    const { github, app, change, merge } = await published()
    app.pull(1).isDraft = true
    expect((await merge(change)).refused).toContain('is a draft')
    Object.assign(app.pull(1), { isDraft: false, blocked: true })
    expect((await merge(change)).refused).toContain('awaits a rule of main')
    app.pull(1).blocked = false
    github.fault('mergePullRequest', replies.badGateway)
    await expect(merge(change)).rejects.toThrow('502')
  })
})

describe('a merge queue', () => {
  async function queueing() {
    const made = await published()
    made.app.hasQueue = true
    return { ...made, pull: made.app.pull(1), withdraw: () => withdrawPull(made.change.pullRequest) }
  }

  test('is not asked while the pull request is blocked, nor left armed if it becomes so', async () => {
    const { github, app, pull, change, merge } = await queueing()
    app.requiresReview = true
    expect(await merge(change)).toEqual({ refused: 'it awaits a required review' })
    expect(github.asked('enablePullRequestAutoMerge')).toEqual([])

    pull.review = 'APPROVED'
    github.intercept('enablePullRequestAutoMerge', (proceed) => {
      pull.review = 'CHANGES_REQUESTED'
      return proceed()
    })
    expect((await merge(change)).refused).toContain('became blocked')
    expect(pull).toMatchObject({ autoMergeRequest: null, isInMergeQueue: false })
  })

  test('tells our own withdrawal from a person’s, and from an ejection, which a new head clears', async () => {
    const { github, app, pull, change, poll, merge, withdraw } = await queueing()
    github.loseReply('enablePullRequestAutoMerge')
    expect([await merge(change), (await poll(change)).queued]).toEqual([{ queued: true }, true])
    github.fault('dequeuePullRequest', replies.badGateway)
    await expect(withdraw()).rejects.toThrow('502')
    github.loseReply('dequeuePullRequest')
    await withdraw()
    await withdraw()
    const { checks, queued, needsPerson } = await poll(change)
    expect([checks, queued, needsPerson, app.commentsOn(1).length]).toEqual(['green', false, undefined, 1])

    await merge(change)
    app.dequeue(1, 'manual')
    expect((await poll(change)).needsPerson).toBe('it was taken out of the merge queue (manual)')

    await merge(change)
    app.dequeue(1, 'failed_checks', { integration: 'FAILURE' })
    const detail = 'the merge queue ejected it (failed checks): integration: failure'
    expect(await poll(change)).toMatchObject({ checks: 'red', detail })
    commit(change.path, { 'b.txt': 'mended' })
    git(change.path, 'push', 'origin', 'HEAD')
    expect([(await poll(change)).checks, pull.isInMergeQueue]).toEqual(['green', false])
  })

  test('a withdrawal disarms auto-merge, and dequeues what slips into the queue meanwhile', async () => {
    const { github, app, pull, change, poll, withdraw } = await queueing()
    Object.assign(pull, { blocked: true, autoMergeRequest: {} })
    expect((await poll(change)).queued).toBe(true)
    github.intercept('disablePullRequestAutoMerge', (proceed) => {
      pull.blocked = false
      return proceed()
    })
    await withdraw()
    expect(app.pull(1)).toMatchObject({ state: 'OPEN', autoMergeRequest: null, isInMergeQueue: false })
  })
})

test('on a protected base a revert is one pull request, and counts once that is merged', async () => {
  const { app, repo, remote, forge, change, poll } = await published()
  protectMain(remote)
  const landed = app.merge(1)
  const opened = { commit: null, pullRequest: { number: 2, url: 'https://github.com/example/app/pull/2' } }
  expect([await forge.revert(repo, change, landed), await forge.revert(repo, change, landed)]).toEqual([opened, opened])
  const undone = app.merge(2)
  expect((await poll(change)).merge.revertedBy).toBe(undone)
  expect(git(remote, 'ls-tree', '--name-only', 'main')).toBe('README.md')
})

test('diagnose names what GitHub would refuse', async () => {
  const { app, repo, forge } = await hostedProject()
  expect(await forge.diagnose(repo)).toBeUndefined()
  app.tokenReadsChecks = false
  expect(await forge.diagnose(repo)).toContain('token may not read the checks of example/app')
  app.settings.mergeCommitAllowed = false
  expect(await forge.diagnose(repo)).toContain('does not allow method: merge')
  app.hasQueue = true
  app.settings.autoMergeAllowed = false
  expect(await forge.diagnose(repo)).toContain('Turn on "Allow auto-merge"')
  app.settings.viewerPermission = 'READ'
  expect(await forge.diagnose(repo)).toContain('cannot write to example/app')
  git(repo.path, 'remote', 'remove', 'origin')
  expect(await forge.diagnose(repo)).toContain('no remote')
})
