import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openLog } from '../../src/store/open.js'
import { git, writeFiles } from '../support/git.js'
import { briefText, inMinutes, scripts, workshop } from '../support/workshop.js'

const reviewed = (shop, slot) => {
  const path = join(shop.mind, `batches/${slot}.md`)
  writeFileSync(path, readFileSync(path, 'utf8').replace('- brief:', '- review-minutes-actual: 5\n- brief:'))
}

test('brief check gives every problem at once, with its line', async () => {
  const shop = workshop({
    brief: { 'review-at': '2031-01-01T09:00', 'max-workers': 'two', 'merge-cpa': 1, colour: 'blue' },
  })

  const { code, stdout } = await shop.cli('brief', 'check', 'batches/night.md')

  expect(code).toBe(1)
  expect(stdout.match(/^batches\/night\.md:\d+: \S+/gm)).toEqual([
    'batches/night.md:3: review-at',
    'batches/night.md:7: max-workers',
    expect.stringContaining(':8: '),
    'batches/night.md:9: warning:',
  ])
})

test('brief check, plan and the digest all say why a named task cannot start', async () => {
  const shop = workshop({ tasks: { a: { Autonomy: 'human-required' } } })
  const reason = 'its Autonomy is human-required'

  expect(await shop.json('brief', 'check', 'night')).toMatchObject({
    ok: true,
    warnings: expect.arrayContaining([{ line: 6, message: `a will not start: ${reason}.` }]),
  })
  expect((await shop.json('plan', 'night')).tasks).toMatchObject([
    { id: 'a', path: 'draft/a.md', eligible: false, reason },
  ])
  expect(await shop.json('run', 'night')).toMatchObject({ state: 'closed', tasks: [{ state: 'skipped', reason }] })
  expect((await shop.cli('digest')).stdout).toContain(reason)
})

test('brief check says that what a person must merge holds all that it blocks', async () => {
  const glance = (more) => ({ Consequence: 'glance', Witness: '`true`', ...more })
  const tasks = {
    a: {},
    b: glance({ 'Blocked-by': 'a' }),
    c: glance({ 'Blocked-by': 'b' }),
    d: glance(),
    e: glance({ 'Blocked-by': 'd' }),
  }
  const shop = workshop({ tasks, brief: { 'merge-cap': 5 }, repo: { check: ['true'] } })

  const checked = await shop.json('brief', 'check', 'night')

  expect(Object.fromEntries(checked.tasks.map(({ id, reason }) => [id, reason]))).toEqual({
    a: 'its tier is judge, so you decide',
    b: 'it is blocked by a, which waits for you',
    c: 'it is blocked by b, which waits for you',
    d: null,
    e: null,
  })
  expect(checked.warnings.map(({ message }) => message)).toContain(
    'b will not start until you merge a, which blocks it.',
  )
})

test('a shadow shift plans, digests and commits, and starts nothing', async () => {
  const shop = workshop({ brief: { shadow: 'yes' } })

  expect(await shop.json('run', 'night')).toMatchObject({
    state: 'closed',
    counters: { sessions: 0, reviewMinutesPlanned: 10 },
  })
  expect(readFileSync(join(shop.mind, 'batches/night.md'), 'utf8')).toMatch(/## Digest[\s\S]*would have run/)
})

test('calibration passes over a record that is not yet due or was refused here, and no other', async () => {
  const shop = workshop({ brief: { shadow: 'yes' } })
  writeFiles(shop.mind, {
    'batches/1-old.md': briefText({ dispatched: inMinutes(-99), 'review-at': inMinutes(-90) }),
    'batches/2-broken.md': briefText({ 'merge-cap': 'many' }),
    'batches/3-later.md': briefText({ dispatched: inMinutes(90), 'review-at': inMinutes(99) }),
  })
  const refusal = async () => (await shop.json('brief', 'check', 'night')).errors[0]?.message

  expect(await refusal()).toContain('the brief before this one, 2-broken, has no review-minutes-actual')
  await shop.cli('tick', '2-broken')
  expect(await refusal()).toContain('1-old')
  expect(await shop.cli('tick', 'night')).toMatchObject({ code: 1, stdout: expect.stringContaining('1-old') })
  reviewed(shop, '1-old')
  expect((await shop.json('tick', 'night')).action).toBe('ticked')
})

test('one shift is open per Mind, and opening another closes an expired one', async () => {
  const shop = workshop({ brief: { shadow: 'yes' } })
  reviewed(shop, 'night')
  await shop.cli('tick', 'night')
  shop.setBrief({}, 'owl')

  expect(await shop.json('tick', 'owl')).toMatchObject({ refusal: { code: 'shift-open' } })

  const log = openLog(shop.ledger())
  const brief = { ...shop.data('shift.opened')[0].brief, reviewAt: inMinutes(-0.5) }
  await log.append([{ type: 'brief.amended', actor: 'test', data: { brief } }]).finally(() => log.close())
  expect((await shop.json('tick', 'owl')).action).toBe('ticked')
  expect(shop.data('shift.closed')).toEqual([{ reason: 'the next shift, owl, was due' }])
})

test('two Minds with one slot name do not share a ledger', async () => {
  const first = workshop({ brief: { shadow: 'yes' } })
  const second = workshop()
  await first.cli('tick', 'night')

  const refused = await second.json('tick', 'batches/night.md', '--home', first.home)

  expect(refused).toMatchObject({ ok: false, code: 'slot-taken', error: expect.stringContaining(first.mind) })
  expect(first.events('tick.ended')).toHaveLength(1)
})

test('in a checkout that was never pulled, finished and parked tasks are not done again, and an unfinished one resumes', async () => {
  const shop = workshop({
    tasks: { finished: {}, parked: {}, died: {} },
    remotes: true,
    worker: `case "$SHIFTLEDGER_TASK" in
      finished) ${scripts.change};;
      parked) shiftledger report question "Which?";;
      died) echo try >> tries.txt; [ "$(wc -l < tries.txt)" -lt 3 ] || ${scripts.done};;
    esac`,
  })
  await shop.cli('run', 'night')
  expect(existsSync(join(shop.mind, 'draft/finished.md'))).toBe(true)
  reviewed(shop, 'night')
  shop.setBrief({}, 'owl')

  await shop.cli('run', 'owl')

  expect(await shop.states('owl')).toEqual({ finished: 'skipped', parked: 'skipped', died: 'done' })
  expect(git(shop.appRemote, 'show', 'shiftledger/died:tries.txt')).toBe('try\ntry\ntry')
})

test('init, task new and brief new lead to a brief that is accepted', async () => {
  const shop = workshop()
  const mind = ['--mind', shop.app]
  await shop.cli('init', shop.app)
  await shop.cli('task', 'new', 'Fix the parser', ...mind)
  const { file } = await shop.json('brief', 'new', '--task', 'fix_the_parser', ...mind)

  expect(await shop.json('brief', 'check', file)).toMatchObject({
    ok: true,
    errors: [],
    tasks: [{ id: 'fix_the_parser' }],
  })
})

test('a brief that is half saved while `run` waits for it does not end the wait', async () => {
  const shop = workshop({ brief: { dispatched: inMinutes(30), shadow: 'yes' } })
  const running = shop.start('run', 'night', '--json')
  await expect.poll(() => running.output.stderr).toContain('nothing starts before')

  writeFiles(shop.mind, { 'batches/night.md': '# Batch\n- review-' })
  await expect.poll(() => running.output.stderr).toContain('review-at is missing')
  shop.setBrief({ dispatched: inMinutes(-1) })

  expect(JSON.parse((await running.ended).stdout).state).toBe('closed')
})
