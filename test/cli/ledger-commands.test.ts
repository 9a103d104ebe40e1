import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { executable, workshop } from '../support/workshop.js'

async function closedShift() {
  const shop = workshop()
  await shop.cli('run', 'night')
  return { shop, lines: readFileSync(shop.ledger(), 'utf8').split(/(?<=\n)/) }
}

test('log, status and replay agree with the file', async () => {
  const { shop, lines } = await closedShift()
  const [{ seq, at }] = shop.events('worker.spawned')

  expect((await shop.cli('log', '--json')).stdout).toBe(lines.join(''))
  expect(await shop.json('replay', shop.ledger())).toEqual(await shop.json('status'))
  expect(await shop.json('replay', '--until', `${seq}`)).toMatchObject({
    state: 'open',
    head: { seq },
    tasks: [{ state: 'running' }],
  })
  expect((await shop.json('replay', '--until', at)).tasks[0].state).toBe('running')
  expect(execFileSync('sh', ['-c', `"$0" log "$1" 2>&1 | head -n 1`, executable, shop.ledger()]).toString()).toMatch(
    /^ +1 .*shift\.opened.*\n$/,
  )
})

test.each(['audit', 'verify'])('%s judges each of several ledgers, even after one that is missing', async (verb) => {
  const [shop, golden] = [workshop(), resolve('test/golden/shifts')]
  const [one, other, missing] = ['reviewed', 'two-hosts', 'missing'].map((name) => join(golden, `${name}.jsonl`))

  expect(await shop.json(verb, one, other)).toMatchObject({ ok: true, shifts: [{ shift: one }, { shift: other }] })
  const { code, stdout } = await shop.cli(verb, missing, one, '--json')
  expect([code, JSON.parse(stdout)]).toMatchObject([1, { ok: false, shifts: [{ code: 'no-ledger' }, { ok: true }] }])
})

test('verify names an edited line, and finds a shortened ledger by the head in the Mind', async () => {
  const { shop, lines } = await closedShift()
  const copy = join(shop.root, 'copy.jsonl')
  const { head } = await shop.json('verify')

  writeFileSync(copy, lines.with(2, lines[2].replace('"actor":"w', '"actor":"W')).join(''))
  expect(await shop.json('verify', copy)).toMatchObject({ ok: false, line: 3 })

  writeFileSync(copy, lines.slice(0, 5).join(''))
  expect(await shop.json('verify', copy)).toMatchObject({ ok: true, events: 5 })
  expect(await shop.json('verify', copy, '--head', `${head.seq}:${head.hash}`)).toMatchObject({ ok: false, line: 6 })

  writeFileSync(shop.ledger(), lines.slice(0, 5).join(''))
  expect(await shop.cli('verify')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('newest lines were removed'),
  })
})

test.each(['verify', 'audit'])('%s warns that an empty file proves nothing', async (command) => {
  const shop = workshop()
  const copy = join(shop.root, 'copy.jsonl')
  writeFileSync(copy, '')

  expect((await shop.cli(command, copy)).stderr).toContain('copy.jsonl is empty')
})

test('append takes expect and a repeat-safe id, and log --follow shows it', async () => {
  const shop = workshop({ brief: { shadow: 'yes' } })
  await shop.cli('tick', 'night')
  const { length } = shop.events()
  const following = shop.start('log', '--follow')
  const note = ['append', 'deployed \u001b[2J', '--actor', 'ci', '--id', '01K00000000000000000000000']

  expect(await shop.json(...note, '--expect', '1')).toMatchObject({ ok: false, code: 'head-moved' })
  const first = await shop.json(...note, '--expect', `${length}`)

  expect(first).toMatchObject({ seq: length + 1, actor: 'ci', type: 'note.added' })
  expect(await shop.json(...note)).toEqual(first)
  await expect.poll(() => following.output.stdout).toContain('deployed')
  expect(following.output.stdout).not.toContain('\u001b')
})

test.each([
  [['frobnicate'], 2, /unknown command/],
  [['tick', '--fast'], 2, /unknown option/],
  [['report', 'note'], 2, /needs text/],
  [['report', 'note', 'hello'], 1, /for workers/],
  [['verify', 'missing.jsonl'], 1, /no ledger at/],
  [['status', 'night'], 1, /has not run/],
])('%j fails with status %i, one JSON value and no stack trace', async (args, status, message) => {
  const { code, stdout, stderr } = await workshop().cli(...args, '--json')

  expect([code, JSON.parse(stdout)]).toMatchObject([status, { ok: false, error: expect.stringMatching(message) }])
  expect(stderr).not.toMatch(/\n\s+at /)
})
