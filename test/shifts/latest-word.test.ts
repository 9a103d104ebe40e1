import { expect, test } from 'vitest'
import { clone, commit, git, writeFiles } from '../support/git.js'
import { expectCleanAudit, filesOn, glance, ok, prepareNext, reasonsOf } from '../support/reviewing.js'
import { scripts, taskText, workshop } from '../support/workshop.js'

const repo = { check: ['true'] }

test('tasks that are made stricter while they run, here or from elsewhere, wait for a person', async () => {
  const shop = workshop({
    tasks: { a: glance('a'), b: glance('b') },
    brief: { 'merge-cap': 2 },
    worker: `${scripts.wait}; ${scripts.change}`,
    remotes: true,
    repo: { check: ['test', '!', '-e', 'other.txt'] },
  })
  await ok(shop, 'tick', 'night')
  writeFiles(shop.mind, { 'draft/a.md': taskText('a', glance('a', { Status: 'superseded' })) })
  const elsewhere = clone(shop.mindRemote)
  commit(elsewhere, { 'draft/b.md': taskText('b', glance('b', { Consequence: 'judge' })) })
  git(elsewhere, 'push', '-q')
  for (const task of ['a', 'b']) shop.open(task)
  await ok(shop, 'run', 'night')

  expect(reasonsOf(await shop.json('status'))).toEqual({
    a: 'draft/a.md was edited in the checkout: its Status is "superseded"',
    b: 'active/b.md was edited on origin/main: its tier is judge',
  })

  commit(shop.app, { 'other.txt': 'new\n' })
  git(shop.app, 'push', '-q')
  expect((await ok(shop, 'show', 'b')).packet).toMatch(/\*\*stale\*\*[\s\S]*recheck b/)
  expect(await shop.cli('merge', 'b')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/stale, and now its checks are red.*--anyway/s),
  })
  expect(filesOn(shop.appRemote)).toEqual(['README.md', 'other.txt'])
  await ok(shop, 'merge', 'b', '--anyway')
  expect(filesOn(shop.appRemote)).toEqual(['README.md', 'b.txt', 'other.txt'])
  await expectCleanAudit(shop)
})

test('a merge that was dropped from the base does not return in a later shift', async () => {
  const shop = workshop({ tasks: { a: glance('a') }, brief: { 'merge-cap': 1 }, repo })
  await ok(shop, 'run', 'night')
  git(shop.app, 'reset', '-q', '--hard', 'HEAD^')
  await prepareNext(shop, {})
  await ok(shop, 'reinstate', 'merge')
  await ok(shop, 'run', 'second')

  expect(reasonsOf(await shop.json('status', 'second')).a).toMatch(/dropped in night, so only a person/)
  expect(filesOn(shop.app)).toEqual(['README.md'])
  await expectCleanAudit(shop, 'second')
})
