import { execFileSync } from 'node:child_process'
import { appendFileSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { acceptItem } from '../../src/attention/commands/accept.js'
import { moveItems, pruneItems } from '../../src/attention/commands/inbox.js'
import { deskShop, manifest } from '../support/desk.js'
import { writeFiles } from '../support/git.js'

const counts = async (shop) => Object.fromEntries((await shop.brief()).signals.map(({ name, count }) => [name, count]))
const proposed = '# Tidy up\n\nStatus: proposed\n'
const idea = 'cache the build folder'

test('two editors that start at the same moment get one briefing, and two dispatchers one idle chain', async () => {
  const shop = deskShop()
  await shop.cli('init')
  await shop.add(idea, idea, idea)
  const hooks = await Promise.all([1, 2, 3].map(() => shop.cli('hook', 'session-start')))
  expect(hooks.map(({ code }) => code)).toEqual([0, 0, 0])
  const told = hooks.flatMap(({ stdout }) => (stdout ? JSON.parse(stdout).hookSpecificOutput.additionalContext : []))
  expect(told).toEqual([
    expect.stringContaining(`1 idea worth promoting: "${idea}", 3 times → shiftledger inbox accept 1`),
  ])

  rmSync(join(shop.mind, 'batches'), { recursive: true })
  await Promise.all([shop.cli('dispatch'), shop.cli('dispatch')])
  await expect.poll(() => shop.atHome('chain.ended').length).toBe(1)
  expect(await Promise.all([shop.json('idle'), shop.json('idle')])).toMatchObject([{ ran: false }, { ran: false }])
  expect(shop.atHome('chain.started')).toHaveLength(1)
  expect(await counts(shop)).toMatchObject({ staged: 1, idle: 1 })
  expect(await counts(shop)).not.toHaveProperty('idle')
})

test('a signal that was cleared and piles up again shows again, and a quiet briefing appends nothing', async () => {
  const shop = deskShop({ cooldowns: { briefing: '0' } })
  shop.write({ 'draft/tidy.md': proposed })
  expect((await shop.cli('briefing')).stdout).toContain('1 proposed draft: "Tidy up" → shiftledger drafts approve tidy')
  expect(await shop.cli('briefing')).toEqual({ code: 0, stdout: '', stderr: '' })
  expect(await shop.json('briefing')).toMatchObject({ shown: false, signals: [{ name: 'drafts', count: 1 }] })
  rmSync(join(shop.mind, 'draft/tidy.md'))
  expect(await shop.json('briefing')).toEqual({ shown: false, signals: [] })
  shop.write({ 'draft/tidy.md': proposed })
  expect(await shop.json('briefing')).toMatchObject({ shown: true })
  expect(shop.atHome().map(({ type }) => type)).toEqual(['briefing.shown', 'briefing.cleared', 'briefing.shown'])
})

test.each(['SHIFTLEDGER_LEASE', 'SHIFTLEDGER_AUTOMATION'])('it is silent under %s', async (name) => {
  const shop = deskShop({}, { env: { [name]: 'x' } })
  shop.write({ 'draft/tidy.md': proposed })
  const outputs = await Promise.all([shop.cli('briefing', '--force'), shop.cli('hook', 'session-start')])
  expect([outputs.map(({ stdout }) => stdout), shop.atHome()]).toEqual([['', ''], []])
})

test('thresholds, research, staleness, an overdue candidate and an unapproved automation', async () => {
  const shop = deskShop({ stale_after: '0', overdue_after: '0' })
  await shop.add(...Array.from({ length: 9 }, (_, index) => `idea ${index}`))
  expect(await counts(shop)).toEqual({ stale: 9 })
  await shop.add('one', 'two', 'three')
  await moveItems(shop.ports, shop.reader, 'item.incubated', [1])
  const { path } = await acceptItem(await shop.scene(), 10, false)
  shop.write({ 'automations/deps.md': manifest('Deps') })
  expect(await counts(shop)).toEqual({ automations: 1, drafts: 1, inbox: 10, research: 1, stale: 11, overdue: 1 })
  await pruneItems(shop.ports, shop.reader, 0)
  rmSync(join(shop.mind, path))
  shop.write({ 'complete/2026/01/one.md': '# One\n', 'automations/deps.md': manifest('Deps', 'enabled: false') })
  expect(await counts(shop)).toEqual({})
})

test('a person’s own signals count files, lines or a number, and one that fails says so', async () => {
  const signals = [
    { name: 'notes', glob: 'notes/*.txt', threshold: 2 },
    { name: 'few', glob: 'notes/*.txt', threshold: 3 },
    { name: 'lines', command: ['ls', 'notes'] },
    { name: 'number', command: ['echo', '12'], threshold: 10 },
    { name: 'none', command: ['grep', 'absent', 'notes/a.txt'] },
    { name: 'broken', command: ['./missing.sh'] },
  ]
  const shop = deskShop({ signals })
  shop.write({ 'notes/a.txt': '', 'notes/b.txt': '' })
  expect((await shop.brief()).signals.map(({ headline }) => headline)).toEqual([
    'notes: 2, in notes/*.txt',
    'lines: 2',
    'number: 12',
    'Your signal broken failed',
  ])
})

test('the hook runs no command of a repo that it merely finds itself in', async () => {
  const shop = deskShop({ signals: [{ name: 'mark', command: ['touch', 'ran'] }] })
  expect((await shop.cli('hook', 'session-start')).stdout).toContain('only for a registered Mind')
  expect(await shop.reader.read('ran')).toBeUndefined()
})

test('a hook that fails exits 0 in silence, and doctor tells of it until it works again', async () => {
  const shop = deskShop()
  const hookChecks = async () => (await shop.json('doctor')).checks.filter(({ name }) => name === 'hook')
  await shop.add(idea)
  shop.write({ 'shiftledger.yaml': 'attention: { thresholds: { inbox: many } }\n' })
  expect(await shop.cli('hook', 'session-start')).toEqual({ code: 0, stdout: '', stderr: '' })
  shop.setConfig()
  expect(await hookChecks()).toMatchObject([{ status: 'warning', message: expect.stringContaining('a whole number') }])
  await shop.cli('hook', 'session-start')
  expect(await shop.ports.attention.hookFailures()).toEqual([])
  appendFileSync(join(shop.home, 'ledger.jsonl'), 'damage\n')
  expect(await shop.cli('hook', 'session-start')).toEqual({ code: 0, stdout: '', stderr: '' })
  expect(await shop.ports.attention.hookFailures()).toMatchObject([{ text: expect.stringContaining('not JSON') }])
})

test('hook install keeps what is there, adds itself once, and works from a code repo', async () => {
  const shop = deskShop({ thresholds: { inbox: 1 } })
  const [file, own] = [join(shop.root, 'settings.json'), { hooks: [{ type: 'command', command: 'date' }] }]
  writeFiles(shop.root, { 'settings.json': `\ufeff${JSON.stringify({ model: 'm', hooks: { SessionStart: [own] } })}` })
  const { command } = await shop.json('hook', 'install', file)
  expect(await shop.json('hook', 'install', file)).toMatchObject({ outcome: 'unchanged' })
  const added = { hooks: [{ type: 'command', command, timeout: 10 }] }
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({ model: 'm', hooks: { SessionStart: [own, added] } })
  await shop.add(idea)
  expect(execFileSync('sh', ['-c', command], { cwd: shop.app, encoding: 'utf8' })).toContain('1 item in the inbox')

  writeFiles(shop.root, { 'settings.json': '{ "model": ' })
  expect(await shop.json('hook', 'install', file)).toMatchObject({ code: 'bad-settings' })
  expect(readFileSync(file, 'utf8')).toBe('{ "model": ')
})
