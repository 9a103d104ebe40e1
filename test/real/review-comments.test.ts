import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { project } from '../adapters/git/task.js'
import { git } from '../support/git.js'
import { ok, prepareNext } from '../support/reviewing.js'
import { inMinutes } from '../support/workshop.js'
import { withGitea } from './gitea/server.js'
import { onGitea } from './gitea/workshop.js'
import { replyIn } from './github/reviews.js'
import { startGitHub } from './github/server.js'
import { answerer, promptsOf } from './reviewing.js'

const gitea = withGitea()

const forges = { github: async (path) => (await startGitHub()).host(path), gitea: (path) => gitea.host(path) }

async function published(forge, host = forges[forge]) {
  const made = project({ forge })
  const app = await host(made.repo.path)
  const change = await made.finish('fix', { 'a.txt': 'one\ntwo\n' })
  const look = (settings = {}) => made.forge.poll({ ...made.repo, ...settings }, change)
  const reply = (comment, text) => made.forge.reply(made.repo, change.pullRequest, comment, text)
  return { ...made, app, change, look, reply }
}

const onLine = (line, body) => ({ path: 'a.txt', line, body })
const waiting = ({ threads }) => threads.flatMap(({ unanswered, comments }) => (unanswered ? comments[0].text : []))

describe.each(Object.keys(forges))('on %s', (forge) => {
  test('only those who may write, or are trusted by name, are to be answered, and each comment once', async () => {
    const { app, change, look, reply, merge } = await published(forge)
    await app.review(1, { verdict: 'REQUEST_CHANGES', body: 'Not yet.', comments: [onLine(2, 'Say 2.')] })
    await app.review(1, { as: 'eve', verdict: 'REQUEST_CHANGES', body: 'No.', comments: [onLine(1, 'Delete it.')] })
    await app.comment(1, 'And the docs?', 'ann')
    const seen = await look()
    expect([waiting(seen), seen.changesRequestedBy]).toEqual([['Say 2.', 'Not yet.', 'And the docs?'], ['bob']])
    expect(seen.threads.slice(0, 2)).toMatchObject([
      { path: 'a.txt', line: 2, comments: [{ author: 'bob', trusted: true }] },
      { path: 'a.txt', line: 1, comments: [{ author: 'eve', trusted: false }] },
    ])
    expect(waiting(await look({ trust: ['Eve'] }))).toContain('Delete it.')
    expect(await merge(change)).toEqual({ refused: 'changes are requested by bob' })

    const asked = seen.threads.flatMap(({ unanswered }) => unanswered ?? [])
    await app.comment(1, `No need.\n\n<!-- shiftledger answers ${asked[0]} -->`, 'eve')
    for (const comment of [...asked, ...asked]) await reply(comment, 'Done.')
    expect((await app.repliesOn(1)).map(({ path }) => path)).toEqual(['a.txt', null, null])
    const answered = await look()
    expect([waiting(answered), answered.threads[0].comments[1]]).toMatchObject([[], { own: true, text: 'Done.' }])
    expect(await reply('gone', 'Done.')).toBeNull()

    await app.review(1, { verdict: 'APPROVED' })
    expect(await look()).not.toHaveProperty('changesRequestedBy')
  })

  test('a survey names the pull requests that were commented on, reviewed, closed or checked again', async () => {
    const { app, repo, forge: adapter, change, finish } = await published(forge)
    const changes = [change]
    for (const name of ['commented', 'reviewed', 'closed', 'red']) changes.push(await finish(name, { [name]: name }))
    const report = (number, result) =>
      forge === 'gitea'
        ? app.report(changes[number - 1].head, { unit: result })
        : Object.assign(app.pull(number), { checks: { unit: result.toUpperCase() } })
    for (const [index, it] of changes.entries()) {
      await report(index + 1, 'success')
      it.seen = { ...(await adapter.poll(repo, it)), at: inMinutes(5) }
    }
    const survey = async (some) => (await adapter.survey(repo, some)).map(({ pullRequest }) => pullRequest.number)
    expect(await survey(changes)).toEqual([])
    expect(await survey([{ ...change, seen: { ...change.seen, at: change.seen.updatedAt } }])).toEqual([1])

    await vi.waitUntil(() => changes.every(({ seen }) => Date.now() > Date.parse(seen.updatedAt) + 1000), 5000)
    await app.comment(2, 'And the docs?', 'ann')
    await app.review(3, { comments: [{ path: 'reviewed', line: 1, body: 'Why?' }] })
    await app.close(4)
    await report(5, 'failure')
    expect(await survey(changes)).toEqual([2, 3, 4, 5])
  })

  test('a reply leaves alone a review that our own account is still writing', async () => {
    const { app, look, reply } = await published(forge)
    await app.review(1, { comments: [onLine(2, 'Say 2.')] })
    const us = forge === 'gitea' ? 'night' : 'someone'
    await app.review(1, { as: us, verdict: 'PENDING', body: 'Hm.', comments: [onLine(1, 'Half a thought')] })
    await reply((await look()).threads[0].unanswered, 'Done.')
    expect((await look()).threads).toMatchObject([{ line: 2, unanswered: null, comments: [{}, { text: 'Done.' }] }])
    expect(await app.commentsOn(1)).toHaveLength(1)
  })

  test('a pull request that is closed while its worker answers is not opened again', async () => {
    const { app, repo, forge: adapter, change, finish } = await published(forge)
    await app.close(1)
    git(change.path, 'commit', '--allow-empty', '--message', 'More')
    const next = { ...change, head: git(change.path, 'rev-parse', 'HEAD') }
    expect((await adapter.publish(repo, next, { title: '', body: '' })).pullRequest).toEqual(change.pullRequest)
    expect((await finish('other', { 'b.txt': 'b' })).pullRequest.number).toBe(2)
  })
})

test('a running shift notices a comment on a task that it carries, and merges once that is answered', async () => {
  const { shop, app } = await onGitea(gitea, {
    brief: { 'merge-cap': 0 },
    repo: { method: 'squash' },
    worker: answerer,
  })
  await app.protect({ status_check_contexts: ['unit'] })
  const { html_url: issue } = await app.openIssue()
  expect((await shop.json('doctor')).checks).toContainEqual(
    expect.objectContaining({ name: 'forge app', status: 'ok' }),
  )
  await ok(shop, 'run', 'night')
  await prepareNext(shop, { 'merge-cap': 1, issue })
  await ok(shop, 'tick', 'second')
  await app.review(2, { comments: [onLine(1, `Say please. ${process.env.GITEA_TOKEN}`)] })
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 11 * 60_000, shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())

  expect((await ok(shop, 'run', 'second')).counters).toMatchObject({ glanceAutoMerges: 1 })
  expect([(await app.pull(2)).merged, (await app.repliesOn(2)).length]).toEqual([true, 1])
  expect(promptsOf(shop, 'a')).toContain('Say please. [secret]')
  expect(await app.commentsOn(1)).toMatchObject([{ body: expect.stringContaining('merged unattended') }])
  await ok(shop, 'status', '--refresh')
  expect(shop.data('merge.landed')).toEqual([])
})

test('on GitHub every page is read, a resolved thread is left, and an app is not the person of its name', async () => {
  const { app, look } = await published('github')
  const pull = app.pull(1)
  app.review(1, { comments: Array.from({ length: 101 }, (_, index) => onLine(1, `Point ${index}`)) })
  for (const thread of pull.threads.slice(0, 100)) thread.isResolved = true
  for (let count = 0; count < 110; count++) replyIn(pull, pull.threads[100], count === 100 ? 'ann' : 'eve', `${count}`)
  app.comment(1, 'Coverage fell.', 'bob[bot]')
  const { threads } = await look()
  const { comments, unanswered } = threads[0]
  expect([threads.length, threads[1].unanswered, comments.find(({ id }) => id === unanswered).text]).toEqual([
    2,
    null,
    '100',
  ])
  expect(waiting(await look({ trust: ['bob[bot]'] }))).toEqual(['Point 100', 'Coverage fell.'])
})

test('in a Gitea organisation, a team that may only read is not obeyed', async () => {
  const { app, look } = await published('gitea', async (path) => gitea.host(path, await gitea.addOrganisationRepo()))
  await app.comment(1, 'From a writer.', 'bob')
  await app.comment(1, 'From a reader.', 'eve')
  expect(waiting(await look())).toEqual(['From a writer.'])
})
