import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { addHook, commit, git } from '../support/git.js'
import { byTask, expectCleanAudit, filesOn, glance, ok, onMain, reasonsOf } from '../support/reviewing.js'
import { agentStandIn } from '../support/stand-ins/install.js'
import { scripts, workshop } from '../support/workshop.js'

const merging = ({ repo = {}, brief = {}, ...rest }) =>
  workshop({ ...rest, repo: { check: ['true'], ...repo }, brief: { 'merge-cap': 2, ...brief } })

const leasesOf = (shop, task, role) => shop.data('lease.granted').filter((it) => it.task === task && it.role === role)

test('two changes to one repo merge one at a time, the second checked and witnessed on top of the first', async () => {
  const shop = merging({ tasks: { a: glance('a'), b: glance('b') }, remotes: true })

  await ok(shop, 'run', 'night')

  const [first, second] = shop.data('merge.landed')
  const order = shop.events().filter(({ type }) => type === 'merge.reserved' || type === 'merge.landed')
  expect(order.map(({ data }) => data.task)).toEqual([first.task, first.task, second.task, second.task])
  const { candidate } = shop.data('merge.reserved')[1]
  expect(git(shop.appRemote, 'rev-parse', 'main^{tree}')).toBe(git(shop.app, 'rev-parse', `${candidate}^{tree}`))
  expect(shop.data('branch.updated')).toEqual([])
  expect(onMain(shop.mindRemote, 'autonomy_log.md')).toContain(`witness passed on \`${candidate.slice(0, 8)}`)
  for (const role of ['check', 'witness'])
    expect(leasesOf(shop, second.task, role).findLast(({ gathers }) => !gathers).heads).toEqual([
      { repo: 'app', head: candidate },
    ])
  const { diffs } = await ok(shop, 'show', second.task)
  expect(diffs[0].diff.match(/^\+\+\+ .*/gm)).toEqual([`+++ b/${second.task}.txt`])
  expect(onMain(shop.mindRemote, 'autonomy_log.md').match(/\| none \| watcher \| no \|/g)).toHaveLength(2)
  await expectCleanAudit(shop)
})

test('a commit pushed between witness and merge is witnessed before it merges', async () => {
  const push = 'git commit -q --allow-empty -m late && git push -q origin HEAD:refs/heads/shiftledger/a'
  const Witness = `\`git log --format=%s | grep -qx late || { ${push}; }\``
  const shop = merging({ tasks: { a: glance('a', { Witness }) }, remotes: true })

  await ok(shop, 'run', 'night')

  const late = git(shop.appRemote, 'rev-parse', 'shiftledger/a')
  expect(git(shop.appRemote, 'log', '-1', '--format=%s', late)).toBe('late')
  expect(leasesOf(shop, 'a', 'witness').map(({ heads }) => heads[0].head)).toEqual([
    shop.data('work.sealed')[0].heads[0].head,
    late,
  ])
  expect(shop.data('merge.reserved')).toMatchObject([{ head: late }])
  await expectCleanAudit(shop)
})

test('a witness in prose goes to the witness agent, on its own model, and its failure is told', async () => {
  const verdict = (passed, output) => [
    [{ sh: 'test -e "$SHIFTLEDGER_TASK.txt"' }, { report: ['witness', '--passed', passed, '--output', output] }],
  ]
  const claude = agentStandIn('claude', {
    sessions: {
      work: [[{ sh: scripts.change }]],
      'witness:a': verdict('true', 'it reads well'),
      'witness:b': verdict('false', 'the heading is missing'),
    },
  })
  const agent = (model) => ({ kind: 'claude', command: claude.command, model })
  const prose = { Consequence: 'glance', Witness: 'the file reads well' }
  const shop = merging({
    tasks: { a: prose, b: prose },
    brief: { 'max-sessions': 5, 'max-workers': 1 },
    config: { agents: { worker: agent('opus'), witness: agent('sonnet') } },
  })

  expect(reasonsOf(await ok(shop, 'run', 'night'))).toEqual({
    a: 'merged unattended',
    b: expect.stringContaining('its witness failed: the heading is missing'),
  })

  const sessions = claude.calls().filter(({ task }) => task === 'a')
  expect(sessions.map(({ role, args }) => [role, args[args.indexOf('--model') + 1]])).toEqual([
    ['work', 'opus'],
    ['witness', 'sonnet'],
  ])
  expect(sessions[1].cwd).not.toBe(sessions[0].cwd)
  expect(leasesOf(shop, 'b', 'work')).toHaveLength(1)
  expect(onMain(shop.mind, 'batches/night.md')).toMatch(/Witness \*\*failed\*\*[\s\S]*the heading is missing/)
  await expectCleanAudit(shop)
})

test('red checks go back to a worker with their output, twice at most', async () => {
  const shop = merging({
    tasks: { a: glance('a'), b: glance('b') },
    brief: { 'max-sessions': 9, 'max-workers': 1 },
    repo: { check: ['sh', '-c', '! grep -l broken *.txt'] },
    worker: byTask({
      a: `if grep -q 'checks are red: a.txt'; then ${scripts.change}; else echo broken > a.txt; ${scripts.done}; fi`,
      b: `echo broken >> b.txt; ${scripts.done}`,
    }),
  })

  expect(reasonsOf(await ok(shop, 'run', 'night'))).toEqual({
    a: 'merged unattended',
    b: 'after 2 repairs, its checks are red: b.txt',
  })

  expect(leasesOf(shop, 'a', 'work').map(({ cause }) => cause)).toEqual(['first', 'repair'])
  expect(leasesOf(shop, 'b', 'work').map(({ cause }) => cause)).toEqual(['first', 'repair', 'repair'])
  await expectCleanAudit(shop)
})

test('a conflict goes back to a worker: one that resolves it merges, one that does not is handed over', async () => {
  const shop = merging({ tasks: { a: glance('a'), b: glance('b') }, brief: { 'max-sessions': 9 } })
  shop.setWorker(
    [
      scripts.wait,
      `if grep -q 'it conflicts with main in a.txt'; then git merge main; echo both > a.txt; git commit -qam Resolve; ${scripts.done}; exit; fi`,
      scripts.change,
    ].join('\n'),
  )
  const run = shop.start('run', 'night', '--json')
  await shop.until('worker.spawned', 2)

  commit(shop.app, { 'a.txt': 'mine\n', 'b.txt': 'mine\n' })
  for (const task of ['a', 'b']) shop.open(task)

  expect(reasonsOf(JSON.parse((await run.ended).stdout))).toEqual({
    a: 'merged unattended',
    b: 'after 2 repairs, it conflicts with main in b.txt',
  })
  expect(onMain(shop.app, 'a.txt')).toBe('both')
  expect(await shop.json('merge', 'b')).toMatchObject({ ok: false, code: 'conflict' })
  await expectCleanAudit(shop)
})

test('a crash between a merge and its record: it is found, counted once, and its dependant starts from it', async () => {
  const shop = merging({
    tasks: { a: glance('a'), b: glance('b', { 'Blocked-by': 'a' }) },
    brief: { 'merge-cap': 1 },
    worker: byTask({ b: `cp a.txt b.txt && ${scripts.done}` }),
    remotes: true,
  })
  const crashing = shop.start('run', 'night')
  const kill = `grep -q refs/heads/main && rm "$0" && kill -9 ${crashing.child.pid}`
  addHook(shop.appRemote, 'post-receive', kill)
  await crashing.ended
  expect([shop.events('merge.reserved').length, shop.events('merge.landed').length]).toEqual([1, 0])

  const status = await ok(shop, 'run', 'night')

  expect(reasonsOf(status)).toEqual({ a: 'merged unattended', b: 'merge-cap is 1, and no place is left' })
  expect(status.counters).toMatchObject({ merges: 1, glanceAutoMerges: 1 })
  expect(git(shop.appRemote, 'show', 'shiftledger/b:b.txt')).toBe('fixed')
  await expectCleanAudit(shop)
})

test('Heart holds a merge for a YELLOW reason that the brief does not cover, and an entry that covers it is recorded', async () => {
  const reading = JSON.stringify({ verdict: 'YELLOW', yellow_reasons: ['3 stale branches in app'] })
  const shop = merging({ tasks: { a: glance('a') }, config: { heart: { command: ['echo', reading] } } })
  await expect
    .poll(async () => (await ok(shop, 'tick', 'night')) && shop.data('merge.refused').at(-1)?.code)
    .toBe('heart')

  shop.setBrief({ 'heart-ack': ['a: 12 Stale branches in'] })
  await ok(shop, 'run', 'night')

  expect(shop.data('merge.reserved')).toMatchObject([
    {
      heart: { verdict: 'YELLOW', covered: [{ reason: '3 stale branches in app', entry: 'a: 12 Stale branches in' }] },
    },
  ])
  await expectCleanAudit(shop)
})

test.each([true, false])('a Mind that is the code repo takes two merges (remote: %s)', async (remotes) => {
  const shop = merging({ tasks: { a: glance('a'), b: glance('b') }, repo: { path: '.' }, remotes })

  expect(reasonsOf(await ok(shop, 'run', 'night'))).toEqual({ a: 'merged unattended', b: 'merged unattended' })

  expect(filesOn(shop.mindRemote ?? shop.mind)).toEqual(
    expect.arrayContaining(['a.txt', 'b.txt', 'complete/a.md', 'complete/b.md']),
  )
  if (remotes) git(shop.mind, 'pull', '--quiet', '--ff-only')
  expect(readFileSync(join(shop.mind, 'b.txt'), 'utf8')).toBe('fixed\n')
  expect(git(shop.mind, 'status', '--porcelain')).toBe('')
  await expectCleanAudit(shop)
})

test('`brief check` says which tasks could merge unattended, and when no session is left for a witness', async () => {
  const tasks = {
    a: glance('a'),
    b: glance('b', { Witness: 'it reads well' }),
    c: {},
    d: glance('d', { Type: 'release' }),
  }
  const shop = merging({ tasks, brief: { 'max-sessions': 4 } })

  expect(await ok(shop, 'brief', 'check', 'batches/night.md')).toMatchObject({
    tasks: [
      { id: 'a', unattended: true },
      { id: 'b', unattended: true },
      { id: 'c', unattended: false, reason: 'its tier is judge, so you decide' },
      { id: 'd', unattended: false, reason: 'it is a release' },
    ],
    warnings: [{ message: 'max-sessions is 4, which leaves none for a witness agent. Raise it to 5 or more.' }],
  })
})
