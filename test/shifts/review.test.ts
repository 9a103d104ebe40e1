import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { addHook, clone, commit, git, makeRepo } from '../support/git.js'
import { byTask, expectCleanAudit, filesOn, glance, ok, onMain, prepareNext, reasonsOf } from '../support/reviewing.js'
import { scripts, workshop } from '../support/workshop.js'

const ask = 'shiftledger report question "Which format?"'
const propose = (title) => `shiftledger report draft --title "${title}" --text "Do it."`

/** Otherwise the merge of `a` may leave a task's evidence stale. */
const afterA = { 'Blocked-by': 'a' }

const review = (shop, ...answers) => shop.piped(answers.map((answer) => `${answer}\n`).join(''), 'review')

/** The commands of the digest's first table, as a shell would split them. */
async function commandsIn(shop) {
  const { stdout } = await shop.cli('digest', 'night')
  return [...stdout.matchAll(/^\|.*`shiftledger ([^`]+)` \|$/gm)].map(([, words]) =>
    words.replaceAll('"', '').split(' '),
  )
}

test('a review takes its answers from a pipe, stops where they end, and goes on from there', async () => {
  const shop = workshop({
    tasks: { a: glance('a'), b: afterA, c: afterA, d: afterA },
    brief: { 'merge-cap': 1, 'max-workers': 4 },
    repo: { check: ['true'] },
    config: { notify: [{ command: ['true'] }] },
    worker: byTask({
      c: ask,
      d: `${propose('Cover tabs')}; shiftledger report push "Keys leaked" --class security; ${scripts.change}`,
    }),
  })
  await ok(shop, 'run', 'night')

  const first = await review(shop, 'what?', 'merge', 's', 'Use JSON', 's', 'k')

  expect(first.code, first.stderr + first.stdout).toBe(0)
  expect(first.stdout).toMatch(
    /Type one of[\s\S]*Merged b into main[\s\S]*Witness passed[\s\S]*\+\+\+ b\/a\.txt[\s\S]*Stopped\./,
  )
  expect(await shop.states()).toEqual({ a: 'merged', b: 'merged', c: 'waiting', d: 'done' })
  expect(onMain(shop.mind, 'autonomy_log.md')).toContain('| kept | watcher | yes |')

  const second = await review(shop, '', 'a', 'y', '')

  expect(second.stdout).toMatch(/1 of 4: task d[\s\S]*Left for you:[\s\S]*shiftledger merge d --shift night/)
  expect(shop.data('task.reviewed').map(({ action }) => action)).toEqual(['merged', 'skipped', 'kept'])
  expect(shop.data('push.judged')).toMatchObject([{ needed: true }])
  expect(onMain(shop.mind, 'draft/proposed/cover_tabs.md')).toContain('Unattended: ready')
  expect((await ok(shop, 'stats')).total).toMatchObject({ merges: 2, unattendedMerges: 1, reviewMinutesActual: 1 })
  await expectCleanAudit(shop)
})

test('an interrupted review keeps and commits what was done', async () => {
  const shop = workshop({ tasks: { a: {}, b: {} } })
  await ok(shop, 'run', 'night')
  const { child, output, ended } = shop.start('review')
  child.stdin.write('s\n')
  await expect.poll(() => output.stdout).toContain('b (ready to merge)')

  child.kill('SIGINT')

  expect(await ended).toMatchObject({ code: 0, stdout: expect.stringContaining('Stopped.'), stderr: '' })
  expect(onMain(shop.mind, 'batches/ledgers/night.jsonl')).toContain('"data":{"task":"a","action":"skipped"}')
})

test('each command in the digest works as printed', async () => {
  const shop = workshop({
    tasks: { a: glance('a'), b: afterA, c: {}, d: glance('d', { Witness: '`false`' }) },
    brief: { 'merge-cap': 1, 'max-workers': 4 },
    repo: { check: ['true'] },
    worker: byTask({ b: `${propose('Cover tabs')}; ${scripts.change}`, c: ask }),
  })
  await ok(shop, 'run', 'night')
  const commands = await commandsIn(shop)
  expect(commands.map(([verb]) => verb)).toEqual(['merge', 'answer', 'drafts', 'review', 'retry', 'revert'])

  for (const words of commands) {
    const filledIn = words.map((word) => ({ N: '4', '...': 'Use JSON' })[word] ?? word)
    expect(await ok(shop, ...filledIn), words.join(' ')).toMatchObject({ changed: true })
  }

  expect(await ok(shop, 'merge', 'b')).toMatchObject({ changed: false })
  expect(filesOn(shop.app)).toEqual(['README.md', 'b.txt'])
  expect(await commandsIn(shop)).toContainEqual(['start', '--until', '7am'])
  await expectCleanAudit(shop)
})

test('what is answered or sent back after the close goes on in the next shift, with the person’s words', async () => {
  const shop = workshop({ tasks: { a: {}, b: {} }, worker: byTask({ b: ask }) })
  await ok(shop, 'run', 'night')

  expect((await ok(shop, 'retry', 'a', 'Once more')).message).toContain('goes on at the next `shiftledger start`')
  await ok(shop, 'answer', 'b', 'Use JSON')

  expect((await shop.cli('brief', 'new', 'third')).stdout).toMatch(/a is ready to go on.*\nb is ready to go on/)
  await prepareNext(shop, {})
  shop.setWorker(`cat >> "$SHIFTLEDGER_TASK.txt"; ${scripts.done}`)
  await ok(shop, 'run', 'second')
  expect(git(shop.app, 'show', 'shiftledger/a:a.txt')).toMatch(/^fixed\n[\s\S]*A person sent this task back: Once more/)
  expect(git(shop.app, 'show', 'shiftledger/b:b.txt')).toContain('The answer: Use JSON')
  expect(await shop.json('retry', 'b', '--shift', 'night')).toMatchObject({ ok: false, code: 'taken-up' })
  await expectCleanAudit(shop, 'second')
})

test('merges and reverts by hand are found by a refresh, by a review and by the next opening', async () => {
  const shop = workshop({ tasks: { a: {}, b: {}, c: {} }, brief: { 'max-workers': 3 }, remotes: true })
  await ok(shop, 'run', 'night')
  const desk = clone(shop.appRemote)
  const byHand = (...commands) => {
    for (const args of [...commands, ['push', '--quiet']]) git(desk, ...args)
  }

  byHand(['merge', 'origin/shiftledger/a'])
  expect(reasonsOf(await ok(shop, 'status', '--refresh')).a).toBe('merged by a person')
  byHand(['merge', '--squash', 'origin/shiftledger/b'], ['commit', '--message', 'Squash b'])
  await prepareNext(shop, { tasks: [] })
  expect(filesOn(shop.mindRemote)).toEqual(expect.arrayContaining(['complete/a.md', 'complete/b.md', 'active/c.md']))
  byHand(['revert', '--no-edit', 'HEAD'], ['merge', '--no-edit', 'origin/shiftledger/c'])
  await ok(shop, 'tick', 'second')

  const status = await ok(shop, 'status', 'night')
  expect(reasonsOf(status)).toEqual({ a: 'merged by a person', b: 'merged, then reverted', c: 'merged by a person' })
  expect(status).toMatchObject({ counters: { merges: 3, glanceAutoMerges: 0, reverts: 1 }, revoked: [] })
  expect(filesOn(shop.mindRemote)).toEqual(expect.arrayContaining(['active/b.md', 'complete/c.md']))
  await expectCleanAudit(shop)
})

test('a person’s merge waits for no close-out and no STOP, and takes every repo of the task', async () => {
  const shop = workshop({
    tasks: { a: { Repos: 'app, lib' } },
    worker: `${scripts.wait}\necho fixed > ../lib/a.txt\n${scripts.change}`,
  })
  const lib = makeRepo(undefined, join(shop.root, 'lib'))
  await ok(shop, 'tick', 'night')
  await shop.until('worker.spawned')
  expect(await shop.json('merge', 'a')).toMatchObject({ ok: false, code: 'leased' })
  await ok(shop, 'stop')
  shop.open('a')
  await shop.until('worker.exited')
  expect(shop.events('work.sealed')).toEqual([])

  await ok(shop, 'merge', 'a')

  expect([onMain(shop.app, 'a.txt'), onMain(lib, 'a.txt')]).toEqual(['fixed', 'fixed'])
  expect(await ok(shop, 'status')).toMatchObject({ state: 'stopped', counters: { merges: 2, glanceAutoMerges: 0 } })
  await ok(shop, 'revert', 'a')
  expect([filesOn(shop.app), filesOn(lib)]).toEqual([['README.md'], ['README.md']])
  await expectCleanAudit(shop)
})

test('a head that moved after it was shown is not merged, and a merge waits for the one in flight', async () => {
  const shop = workshop({ tasks: { a: {}, b: {} }, remotes: true })
  await ok(shop, 'run', 'night')
  const desk = clone(shop.appRemote)
  git(desk, 'switch', 'shiftledger/a')
  commit(desk, { 'late.txt': 'unread\n' })
  git(desk, 'push', '--quiet')

  expect(await shop.json('merge', 'a')).toMatchObject({ ok: false, code: 'head-moved' })

  expect((await ok(shop, 'show', 'a')).diffs[0].diff).toContain('+unread')
  addHook(shop.appRemote, 'pre-receive', `SHIFTLEDGER_TASK=receive; ${scripts.wait}`)
  const first = shop.start('merge', 'a')
  await shop.until('merge.requested')
  const looks = shop.events('change.seen').length
  const second = shop.start('merge', 'b')
  await shop.until('change.seen', looks + 1)
  shop.open('receive')
  expect([await first.ended, await second.ended]).toMatchObject([{ code: 0 }, { code: 0 }])
  expect(filesOn(shop.appRemote)).toEqual(['README.md', 'a.txt', 'b.txt', 'late.txt'])
  await expectCleanAudit(shop)
})

test('drafts are listed and judged across shifts, by name or all at once', async () => {
  const worker = `${propose('Same')}; ${propose('From $SHIFTLEDGER_TASK')}; ${scripts.done}`
  const shop = workshop({ tasks: { a: {}, b: {} }, brief: { tasks: ['a'] }, worker })
  await ok(shop, 'run', 'night')
  await prepareNext(shop, { tasks: ['b'] })
  await ok(shop, 'run', 'second')

  expect((await ok(shop, 'drafts')).drafts.map(({ name }) => name)).toEqual(['same', 'from_a', 'same', 'from_b'])
  expect(await shop.json('drafts', 'approve', 'same')).toMatchObject({ ok: false, code: 'ambiguous' })
  await ok(shop, 'drafts', 'reject', 'same_2', 'from_a')
  await ok(shop, 'drafts', 'approve')

  const statusOf = (id) => readFileSync(join(shop.mind, `draft/proposed/${id}.md`), 'utf8').match(/^Status: (.*)/m)?.[1]
  expect(['same', 'from_a', 'same_2', 'from_b'].map(statusOf)).toEqual(['approved', 'rejected', 'rejected', 'approved'])
})

test('the minutes of a record that never ran here clear the way for the next brief', async () => {
  const shop = workshop()
  shop.setBrief({}, 'earlier')
  expect((await shop.json('tick', 'night')).reason).toContain('shiftledger review earlier --minutes N')

  expect((await shop.cli('review', 'earlier', '--minutes', 'soon')).code).toBe(2)
  expect(await shop.json('review', 'nowhere', '--minutes', '3')).toMatchObject({ ok: false, code: 'no-shift' })
  await ok(shop, 'review', 'earlier', '--minutes', '7.5')

  expect(await ok(shop, 'brief', 'check', 'batches/night.md')).toMatchObject({ errors: [] })
})
