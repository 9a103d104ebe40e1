import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { routes } from '../../src/server/routes.js'
import { git, writeFiles } from '../support/git.js'
import { finished, opened } from '../support/story.js'
import { inMinutes, isRunning, scripts, workshop } from '../support/workshop.js'
import { clientOf, serve } from './client.js'
import { ledgerOf } from './ledger-file.js'

const statesOf = async (api) => Object.fromEntries((await api.ok('status')).tasks.map(({ id, state }) => [id, state]))

test('a night and its review happen over HTTP, and the next brief opens once the review is in', async () => {
  const shop = workshop({
    tasks: { a: {}, ask: {} },
    worker: `case "$SHIFTLEDGER_TASK:$(cat)" in
      ask:*"Take blue"*) ${scripts.done} ;;
      ask:*) shiftledger report question "Which colour?" ;;
      *) echo '<svg/>' > plot.svg; echo "working on it"
         echo '{"kind":"proof","claim":"fixed","figure":"plot.svg"}' >> "$SHIFTLEDGER_OUTBOX"
         ${scripts.wait}; ${scripts.change} ;;
    esac`,
  })
  const api = await serve(shop)
  await shop.until('lease.reaped')
  expect(await statesOf(api)).toEqual({ a: 'running', ask: 'parked' })
  await api.ok('answer', { task: 'ask', body: { text: 'Take blue' } })
  shop.open('a')
  await shop.until('shift.closed')
  expect(await statesOf(api)).toEqual({ a: 'done', ask: 'done' })

  expect((await api.ok('queue')).items).toMatchObject([
    { id: 'a', standing: 'ready to merge', offers: ['merge', 'retry', 'drop'] },
    { id: 'ask', standing: 'changed nothing', returned: { remark: 'Take blue (asked: Which colour?)' } },
    { kind: 'minutes', slot: 'night' },
  ])
  const { diffs } = await api.ok('diff', { task: 'a' })
  expect(diffs).toMatchObject([{ repo: 'app', diff: expect.stringContaining('+fixed') }])
  expect(await api.call('figure', { task: 'a' })).toMatchObject({
    text: '<svg/>\n',
    headers: {
      'content-type': expect.stringContaining('image/svg+xml'),
      'content-security-policy': expect.stringContaining('sandbox'),
    },
  })
  expect(await api.ok('session', { task: 'a' })).toMatchObject({ role: 'work', output: 'working on it' })
  expect(await api.ok('explain', { task: 'a' })).toEqual(await shop.json('explain', 'a'))
  expect(await api.refusal('merge', { task: 'a', body: { heads: [{ repo: 'app', head: 'older' }] } })).toBe(
    '409 head-moved',
  )
  const merges = await Promise.all([1, 2].map(() => api.ok('merge', { task: 'a', body: { heads: diffs } })))
  expect(merges.map(({ changed }) => changed).sort()).toEqual([false, true])
  expect(git(shop.app, 'show', 'main:a.txt')).toBe('fixed')
  expect(await api.refusal('drop', { task: 'a', body: { text: 'No' } })).toBe('409 merged')
  await api.ok('reviewed', { task: 'ask', body: { action: 'kept' } })
  expect(await api.refusal('push', { body: { cause: 'none', needed: true } })).toBe('404 no-push')
  expect(await api.refusal('launch', { task: 'late' })).toMatch(/^40[49] /)

  writeFiles(shop.mind, { 'batches/night2.md': '# Batch\n- review-at: soon\n' })
  await expect.poll(async () => (await api.ok('shifts')).unreadable).toMatchObject([{ slot: 'night2' }])
  shop.setBrief({ tasks: [], dispatched: inMinutes(0) }, 'night2')
  await expect.poll(async () => (await api.ok('shifts')).upcoming[0]?.held).toMatch(/--minutes/)
  await api.ok('minutes', { body: { minutes: 4 } })
  await shop.until('shift.closed', 1, 'night2')
  expect(await api.ok('shifts')).toMatchObject({
    current: 'night2',
    shifts: [{ slot: 'night2' }, { slot: 'night' }],
    upcoming: [],
  })
  expect(await api.ok('status')).toEqual(await shop.json('status', 'night'))
  expect(await api.ok('audit')).toMatchObject({ ok: true, findings: [] })
})

test('a STOP holds without filling the ledger; the next worker has only its own token, and outlives the service', async () => {
  const token = 'a-fixed-token-of-the-person'
  const shop = workshop({
    env: { SHIFTLEDGER_TOKEN: token },
    worker: `env > "$GATES/env"; echo "mine is $SHIFTLEDGER_REPORT_TOKEN"; ${scripts.wait}`,
  })
  writeFiles(shop.home, { 'night/STOP': '' })
  const api = await serve(shop)
  await expect.poll(async () => (await api.ok('shifts')).upcoming).toMatchObject([{ held: 'a STOP is in force' }])
  expect(await api.ok('resume')).toMatchObject({ resumed: true })
  const [{ process: first }] = await shop.until('worker.spawned')

  expect(await api.ok('stop', { body: { kill: true } })).toMatchObject({ ended: ['a'], recorded: true })
  expect(isRunning(first.pid)).toBe(false)
  // Each act sends the driver round again.
  for (let round = 0; round < 6; round++) await api.call('launch', { task: 'nothing' })
  expect(shop.data('tick.ended').filter(({ action }) => action === 'stopped').length).toBeLessThan(3)

  await shop.cli('resume')
  const [, { lease, process: worker }] = await shop.until('worker.spawned', 2)
  await expect.poll(() => api.ok('output', { lease })).toEqual({ lease, live: true, output: 'mine is [secret]' })
  const env = readFileSync(join(shop.root, 'gates', 'env'), 'utf8')
  expect([api.token, env.includes(token)]).toEqual([token, false])

  const stream = await api.stream()
  api.child.kill('SIGTERM')
  expect(await api.ended).toMatchObject({ code: 0, stdout: expect.stringMatching(/^[^\n]+\n$/) })
  expect([await stream.ended, isRunning(worker.pid)]).toEqual(['cleanly', true])

  const again = await serve(shop, '--port', new URL(api.url).port)
  const variable = (name) => new RegExp(`^SHIFTLEDGER_REPORT_${name}=(.*)`, 'm').exec(env)[1]
  const headers = { authorization: `Bearer ${variable('TOKEN')}` }
  const report = () => fetch(variable('URL'), { method: 'POST', headers, body: '{"kind":"done"}' })
  expect((await report()).status).toBe(200)
  shop.open('a')
  await shop.until('shift.closed')
  expect([await statesOf(again), (await report()).status]).toEqual([{ a: 'done' }, 401])
  expect(await again.ok('audit')).toMatchObject({ ok: true })
})

test('an auditor is served a ledger file, or the Mind’s copies, and nothing runs or is written', async () => {
  const [shop, ledger] = [workshop(), ledgerOf(opened({ tasks: ['a'] }), finished('a'))]
  const [before, damaged] = [readFileSync(ledger, 'utf8'), join(shop.root, 'damaged.jsonl')]
  writeFiles(shop.mind, { 'batches/ledgers/slot.jsonl': before })
  writeFiles(shop.root, { 'damaged.jsonl': before.replace('"type":"lease.granted"', '"type":"lease.refused"') })
  const served = await Promise.all([ledger, '--read-only', damaged].map((source) => serve(shop, source)))
  const [file, copies, broken] = served.map((service) => clientOf(service, 'slot'))

  for (const [source, api] of Object.entries({ ledger: file, mind: copies })) {
    expect(await api.ok('shifts')).toMatchObject({
      readOnly: true,
      shifts: [{ slot: 'slot', source, writable: false }],
    })
    expect(await api.ok('audit')).toMatchObject({ ok: true })
    expect(await api.refusal('diff', { task: 'a' })).toBe('409 ran-elsewhere')
    for (const name of Object.keys(routes).filter((name) => routes[name].method === 'post')) {
      expect(await api.refusal(name, { task: 'a', lease: 'l', draft: 'd' }), name).toBe('403 read-only')
    }
  }
  expect(await file.refusal('automations')).toBe('409 no-mind')
  expect(await broken.ok('audit')).toMatchObject({ ok: false, findings: [{ rule: 'chain' }] })
  expect([readFileSync(ledger, 'utf8') === before, existsSync(shop.home)]).toEqual([true, false])
})

test('the first line is a link, the page needs no token, and a start that cannot work says why', async () => {
  const shop = workshop({ brief: { dispatched: inMinutes(30) } })
  const { output } = shop.start('serve', '--port', '0')
  await expect.poll(() => output.stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=[\w-]{40,}\n$/)
  const { origin, port } = new URL(output.stdout)
  const page = await clientOf({ url: origin }).send('/', { headers: { authorization: null } })
  expect(page).toMatchObject({
    status: 200,
    headers: { 'content-security-policy': expect.stringContaining("script-src 'self';") },
  })
  const failures = await Promise.all([
    shop.json('serve', '--port', port),
    shop.json('serve', '--port', '70000'),
    shop.json('serve', 'nigth', '--port', '0'),
  ])
  expect(failures.map(({ code }) => code)).toEqual(['no-port', 'usage', 'no-shift'])
})
