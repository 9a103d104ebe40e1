import { expect, test } from 'vitest'
import { git } from '../support/git.js'
import { byTask, expectCleanAudit, glance, ok, onMain, prepareNext, reasonsOf } from '../support/reviewing.js'
import { scripts, workshop } from '../support/workshop.js'

const judge = (id, more = {}) => ({ ...glance(id, more), Consequence: 'judge' })
const shown = async (shop, id) => (await ok(shop, 'show', id)).diffs.flatMap(({ diff }) => diff.match(/^[+-]\w.*/gm))
const workers = (shop, slot = 'night') =>
  shop.data('lease.granted', slot).flatMap(({ role, task, repairs }) => (role === 'work' ? [repairs ?? task] : []))

/** A remote that refuses any forced push. */
function stackShop(settings) {
  const shop = workshop({ remotes: true, ...settings, brief: { stack: 'yes', 'max-sessions': 9, ...settings.brief } })
  git(shop.appRemote, 'config', 'receive.denyNonFastForwards', 'true')
  return shop
}

test('an epic’s diamond is built in one night, read step by step, and squashed by one command', async () => {
  const phase = (id, Phase) => judge(id, { Epic: 'search', Phase })
  const shop = stackShop({
    tasks: { d: phase('d', 3), b: phase('b', 2), c: phase('c', 2), a: phase('a', 1) },
    repo: { method: 'squash', check: ['test', '-e', 'a.txt'] },
    worker: byTask({ d: `cat b.txt c.txt > d.txt; echo last > a.txt; ${scripts.done}` }),
  })
  expect((await ok(shop, 'brief', 'check', 'night')).tasks.map(({ id }) => id).sort()).toEqual(['a', 'b', 'c', 'd'])
  const status = await ok(shop, 'run', 'night')
  expect(status.tasks.map(({ id, standing }) => `${id} ${standing}`)).toEqual(
    ['a', 'b', 'c', 'd'].map((id) => `${id} ready to merge`),
  )
  const lease = shop.data('lease.granted').find(({ task }) => task === 'd')
  const tip = (id) => git(shop.appRemote, 'rev-parse', `shiftledger/${id}`)
  expect(lease.parents.map(({ head }) => head).sort()).toEqual([tip('b'), tip('c')].sort())
  expect(await shown(shop, 'b')).toEqual(['+fixed'])
  expect(await shown(shop, 'd')).toEqual(['-fixed', '+last', '+fixed', '+fixed'])

  expect(await shop.json('merge', 'd')).toMatchObject({ ok: false, code: 'parent-unmerged' })
  await ok(shop, 'merge', 'a')
  expect((await ok(shop, 'merge', 'd', '--stack')).message).toMatch(
    /^Merged [bc] .*\nMerged [bc] .*\nMerged d [^\n]*$/s,
  )
  const landed = git(shop.appRemote, 'log', '--format=', '--name-only', '--reverse', '-4', 'main').split('\n')
  expect(landed.join(' ')).toMatch(/^a.txt (b.txt c.txt|c.txt b.txt) a.txt d.txt$/)
  expect(await shown(shop, 'd')).toEqual(['-fixed', '+last', '+fixed', '+fixed'])
  expect(await shop.states()).toEqual({ a: 'merged', b: 'merged', c: 'merged', d: 'merged' })
  await expectCleanAudit(shop)
})

test('a parent that is sent back takes its children into the next night, where only a conflict gets a worker', async () => {
  const shop = stackShop({
    tasks: {
      a: judge('a'),
      b: judge('b', { 'Blocked-by': 'a' }),
      c: judge('c', { 'Blocked-by': 'b' }),
      d: judge('d', { 'Blocked-by': 'c' }),
    },
    brief: { tasks: ['a', 'b', 'c'] },
    worker: byTask({ c: `echo "c's" > a.txt; ${scripts.change}` }),
  })
  await ok(shop, 'run', 'night')
  await ok(shop, 'retry', 'a', 'Say it better.')
  expect(reasonsOf(await ok(shop, 'status', 'night')).b).toMatch(/^it is stacked on a, which is not finished/)

  const resolve = `git merge "$(grep -o 'commit [0-9a-f]\\{40\\}' | cut -c8-)"; echo both > a.txt; git commit -am Resolve`
  shop.setWorker(byTask({ a: `echo better > a.txt; ${scripts.done}`, c: `${resolve}; ${scripts.done}` }))
  const { tasks: named } = await ok(shop, 'brief', 'new', 'trial', '--task', 'a')
  expect(named).toEqual(['a', 'b', 'c'].map((id) => `active/${id}.md`))
  await prepareNext(shop, { tasks: ['a', 'b', 'c', 'd'] })
  await ok(shop, 'run', 'second')
  expect(workers(shop, 'second')).toEqual(['a', 'conflict', 'd'])
  expect(git(shop.appRemote, 'show', 'shiftledger/b:a.txt')).toBe('better')
  expect(await shown(shop, 'b')).toEqual(['+fixed'])
  expect(await shown(shop, 'c')).toEqual(['-better', '+both', '+fixed'])
  const witnessed = shop
    .data('lease.granted', 'second')
    .findLast(({ task, role }) => task === 'b' && role === 'witness')
  expect(witnessed.heads[0].head).toBe(git(shop.appRemote, 'rev-parse', 'shiftledger/b'))
  expect(await shop.json('merge', 'b', '--shift', 'night')).toMatchObject({ code: 'taken-up' })

  await ok(shop, 'merge', 'b', '--stack')
  await ok(shop, 'drop', 'c')
  expect((await ok(shop, 'status', 'second')).tasks.at(-1)).toMatchObject({
    standing: 'held',
    reason: expect.stringContaining('stacked on c, which was dropped, so it is held with its work kept'),
  })
  expect(await shop.json('merge', 'd', '--stack')).toMatchObject({ code: 'dropped' })
  expect([onMain(shop.appRemote, 'a.txt'), git(shop.appRemote, 'show', 'shiftledger/d:d.txt')]).toEqual([
    'better',
    'fixed',
  ])
  for (const slot of ['night', 'second']) await expectCleanAudit(shop, slot)
})

test('a task starts on last night’s work, and merges unattended once a person has merged that', async () => {
  const shop = stackShop({
    tasks: { a: judge('a'), b: glance('b', { 'Blocked-by': 'a' }) },
    brief: { tasks: ['a'], 'merge-cap': 1 },
    repo: { method: 'squash', check: ['true'] },
    worker: byTask({ b: `${scripts.wait}; echo more >> a.txt; ${scripts.change}` }),
  })
  await ok(shop, 'run', 'night')
  await prepareNext(shop, { tasks: ['b'] })
  expect((await ok(shop, 'plan', 'second')).tasks[0]).toMatchObject({ id: 'b', eligible: true, parents: ['a'] })
  await ok(shop, 'tick', 'second')
  await shop.until('worker.spawned', 1, 'second')
  await ok(shop, 'merge', 'a')
  shop.open('b')
  await ok(shop, 'run', 'second')
  expect(shop.data('merge.landed', 'second')).toMatchObject([{ task: 'b', by: 'watcher' }])
  expect(onMain(shop.appRemote, 'a.txt')).toBe('fixed\nmore')
  await expectCleanAudit(shop, 'second')
})
