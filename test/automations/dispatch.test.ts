import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { writeFiles } from '../support/git.js'
import { briefText, inMinutes, scripts } from '../support/workshop.js'
import { bench, waits } from './bench.js'

const actions = ({ automations }) =>
  automations.filter(({ action }) => action !== 'notice').map(({ slug, action }) => `${slug} ${action}`)

test('racing passes run each fire once, one at a time, in order, and a long run delays no shift', async () => {
  const shop = await bench({ worker: `if [ -n "$SHIFTLEDGER_AUTOMATION" ]; then ${waits}; else ${scripts.done}; fi` })
  await shop.makeDue('a', 5)
  await shop.makeDue('b', 10)
  await shop.makeDue('late', 90, 'catchup_hours: 1')
  await Promise.all([shop.cli('dispatch'), shop.cli('dispatch'), shop.cli('dispatch')])
  await shop.homeUntil('run.spawned')
  shop.setBrief()
  const pass = await shop.json('dispatch')
  expect([actions(pass), pass.shifts[0].spawned]).toEqual([['b running', 'a queued'], ['a']])
  shop.open('a')
  shop.open('b')
  await shop.homeUntil('run.notified', 2)
  expect(shop.homeData('run.granted').map(({ slug }) => slug)).toEqual(['b', 'a'])
  expect(shop.homeData('run.skipped')).toMatchObject([{ slug: 'late', status: 'missed' }])
})

test('a pass with nothing to do adds nothing, though things are blocked or broken', async () => {
  const shop = await bench()
  await shop.makeDue('edited', 5)
  writeFiles(shop.mind, {
    'automations/edited.md': `${shop.read('automations/edited.md')}And more.\n`,
    'automations/typo.md': '---\ntitle: a\ntimeout_minutes: soon\n---\n## Prompt\nDo it.\n',
    'batches/broken.md': briefText({ 'max-workers': 'two' }),
    'batches/broken-later.md': briefText({ dispatched: inMinutes(30), 'max-workers': 'two' }),
    'batches/broken-long-ago.md': `- dispatched: ${inMinutes(-3000)}\n`,
  })
  const first = await shop.json('dispatch')
  expect(actions(first)).toEqual(['edited blocked', 'typo broken'])
  expect(first.automations.at(-1).reason).toContain('automations/typo.md:3: timeout_minutes')
  expect(first).toMatchObject({
    ok: false,
    shifts: [{ slot: 'broken', action: 'refused', reason: expect.stringContaining('max-workers') }],
  })
  const { length } = shop.homeData()
  await shop.cli('dispatch')
  expect([shop.homeData().length, shop.notices()]).toEqual([length, []])
  expect((await shop.json('timer', 'check')).problems.at(-1)).toContain('batches/broken.md')
})

test('a stopped shift is left alone, until its STOP file goes', async () => {
  const shop = await bench({ withBrief: true, tasks: {} })
  await shop.cli('dispatch')
  writeFiles(shop.home, { 'night/STOP': '' })
  await shop.cli('dispatch')
  const { length } = shop.events()
  expect([(await shop.json('dispatch')).shifts[0].action, shop.events().length]).toEqual(['stopped', length])
  rmSync(join(shop.home, 'night/STOP'))
  expect((await shop.json('dispatch')).shifts[0].action).toBe('ticked')
})

test('the home’s STOP starts nothing, and ends a live run', async () => {
  const shop = await bench({ worker: waits })
  await shop.makeDue('deps', 5)
  writeFiles(shop.home, { STOP: '' })
  expect(await shop.json('dispatch')).toMatchObject({ stopped: true, automations: [] })
  expect((await shop.json('automation', 'run', 'deps')).code).toBe('stopped')
  rmSync(join(shop.home, 'STOP'))
  expect(actions(await shop.json('dispatch'))).toEqual(['deps started'])
  await shop.homeUntil('run.spawned')
  writeFiles(shop.home, { STOP: '' })
  expect(await shop.homeUntil('run.ended')).toMatchObject([{ status: 'failed', reason: 'it was stopped' }])
})

test('a Mind that is gone costs no other its turn, and can be forgotten', async () => {
  const shop = await bench()
  const gone = join(shop.root, 'gone')
  await shop.cli('timer', 'forget', shop.mind)
  await shop.register(gone)
  await shop.makeDue('deps', 5)
  expect(actions(await shop.json('dispatch'))).toEqual([])
  await shop.register(shop.mind)
  const pass = await shop.json('dispatch')
  expect([actions(pass), pass.failures]).toEqual([
    ['deps started'],
    [{ mind: gone, error: expect.stringContaining('timer forget') }],
  ])
  await shop.homeUntil('run.notified')
  await shop.cli('timer', 'forget', gone)
  expect((await shop.json('dispatch')).ok).toBe(true)
})

test('a schedule that becomes more frequent still runs, and is reported until a person accepts it', async () => {
  const shop = await bench()
  await shop.create('deps', '--time', '07:30', '--days', 'mon')
  shop.write('deps', 'schedule: { at: "07:30" }')
  expect(await shop.json('automation', 'show', 'deps')).toMatchObject({ state: 'ready', moreFrequent: true })
  const { checks } = await shop.json('doctor')
  expect(checks.filter(({ name }) => /timer|automation/.test(name))).toMatchObject([
    { status: 'warning', message: expect.stringContaining('timer install') },
    { status: 'warning', message: expect.stringContaining('more often') },
  ])
  await shop.cli('automation', 'approve', 'deps', '--yes')
  expect(await shop.json('automation', 'disable', 'deps')).toMatchObject({
    state: 'disabled',
    moreFrequent: false,
    next: null,
  })
})
