import { execFileSync } from 'node:child_process'
import { appendFileSync, readFileSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { acceptItem } from '../../src/attention/commands/accept.js'
import { idle, postRelease, postWork, startIdleChains } from '../../src/attention/commands/chains.js'
import { attentionOf, candidateFile, inboxNow } from '../../src/attention/commands/context.js'
import { moveItems } from '../../src/attention/commands/inbox.js'
import { registerMind } from '../../src/commands/registry.js'
import { dispatch } from '../../src/commands/shift/timer.js'
import { deskShop, manifest } from '../support/desk.js'
import { makeRepo } from '../support/git.js'
import { event, holder } from '../support/story.js'

const git = (cwd, ...args) => execFileSync('git', args, { cwd, encoding: 'utf8' }).trim()
const items = async (shop) => [...(await inboxNow(shop.ports, shop.reader)).items.values()]
const steps = async (shop, options = { force: true }) =>
  (await idle(await shop.scene(), options)).steps.map(({ outcome, detail }) => `${outcome}: ${detail}`)

/** Finished runs of the automation `deps`, one for each output. */
async function ran(shop, front, ...outputs) {
  shop.write({ 'automations/deps.md': manifest('Deps', front) })
  for (const [index, text] of outputs.entries()) {
    const [run, document] = [{ mind: shop.reader.root, slug: 'deps', run: `run${index}` }, `out/deps/${index}.md`]
    const usage = { tokens: null, cacheReadTokens: null, costUsd: null }
    shop.write({ [document]: text })
    await attentionOf(shop.ports).transact('test', () => [
      event('run.granted', { ...run, title: 'Deps', fire: null, fingerprint: 'f', supervisor: holder() }),
      event('run.ended', { ...run, status: 'ok', reason: 'fine', usage, document }),
    ])
  }
}

test('what three workers left unchecked becomes a draft, but only as the person says', async () => {
  const worker = 'shiftledger report proof --not-checked "Windows paths"; touch "$SHIFTLEDGER_DONE"'
  const shop = deskShop({}, { tasks: { a: {}, b: {}, c: {} }, brief: { 'max-workers': 3 }, worker, remotes: true })
  await shop.cli('run', 'night')
  shop.write({ 'draft/old.md': '# Support Windows paths\n' })
  const published = () => git(shop.mindRemote, 'rev-parse', 'HEAD')
  const before = published()
  expect((await items(shop)).map(({ text }) => text)).toEqual(Array(3).fill('not checked: Windows paths'))
  expect(await postWork(await shop.scene(), undefined, {})).toMatchObject({ skipped: { code: 'cooldown' } })
  expect(await steps(shop)).toEqual([
    'empty: no unseen session',
    'ran: 1 new on the watchlist',
    'ran: 1 candidate staged',
  ])
  const file = candidateFile(shop.ports, 4)
  for (const part of ['Repos: app', 'Consequence: judge', '(task b, slot night)', '`draft/old.md`'])
    expect(readFileSync(file, 'utf8')).toContain(part)
  expect(published()).toBe(before)

  appendFileSync(file, '\nMind the UNC form.\n')
  const { path, duplicates } = await shop.json('inbox', 'accept', '4')
  expect(duplicates).toMatchObject([{ path: 'draft/old.md' }])
  expect(git(shop.mindRemote, 'show', `HEAD:${path}`)).toMatch(/Status: proposed.*Mind the UNC form/s)
  expect((await shop.json('drafts')).drafts).toMatchObject([{ path }])
  await shop.cli('drafts', 'approve')
  expect(git(shop.mindRemote, 'show', `HEAD:${path}`)).toContain('Status: approved')
  expect((await shop.brief()).signals.map(({ name }) => name)).toEqual(['reviews', 'idle'])
  await shop.cli('drafts', 'reject', path)
  expect(git(shop.mindRemote, 'show', `HEAD:${path}`)).toContain('Status: rejected')
})

test('an accepted item overwrites no task, and is filed once', async () => {
  const shop = deskShop({}, { tasks: { tidy: {} } })
  await shop.add('tidy')
  const accepted = await Promise.all([1, 2].map(async () => acceptItem(await shop.scene(), 1, false)))
  expect(accepted.map(({ path }) => path)).toEqual(Array(2).fill('draft/proposed/tidy_2.md'))
  expect(git(shop.mind, 'rev-list', '--count', 'shiftledger-mind')).toBe('2')
})

test('what derives from private output is published only when that is acknowledged', async () => {
  const shop = deskShop()
  await ran(shop, '', ...Array(3).fill('Idea: drop the vendored parser'))
  await steps(shop)
  shop.write({ 'automations/deps.md': manifest('Deps', 'shared: true') })
  const refused = await shop.cli('inbox', 'accept', '4')
  expect(refused.code).toBe(1)
  for (const index of [0, 1, 2]) expect(refused.stderr).toContain(`out/deps/${index}.md, of the automation deps`)
  expect(shop.atHome('item.accepted')).toEqual([])
  expect(await shop.json('inbox', 'accept', '4', '--ack-private-derivation')).toMatchObject({ ok: true })
})

test('output is private while git ignores it, whatever its manifest is marked', async () => {
  const shop = deskShop()
  shop.write({ 'automations/.gitignore': '/deps.md\n' })
  await ran(shop, 'shared: true', 'Idea: drop the vendored parser')
  await steps(shop)
  await expect(acceptItem(await shop.scene(), 1, false)).rejects.toMatchObject({ code: 'private-derivation' })
})

test('the review of a shift offers an accepted candidate too', async () => {
  const shop = deskShop({}, { tasks: {} })
  await shop.cli('run', 'night')
  await shop.add('tidy')
  await acceptItem(await shop.scene(), 1, false)
  const { child, ended } = shop.start('review', 'night')
  child.stdin.end('a\n')
  expect((await ended).stdout).toMatch(/# Tidy.*Approved tidy/s)
  expect(git(shop.mind, 'show', 'shiftledger-mind:draft/proposed/tidy.md')).toContain('Status: approved')
})

test('a stopped shift holds the idle chain of its own Mind, and of no other', async () => {
  const shop = deskShop({ discover: { sources: ['.'] } }, { tasks: {} })
  const other = realpathSync(makeRepo({ 'shiftledger.yaml': 'attention: { discover: { sources: [.] } }\n' }))
  for (const root of [shop.reader.root, other]) await registerMind(shop.ports, root, null)
  await shop.cli('tick', 'night')
  await shop.cli('stop', 'night')
  const started = []
  const processes = { ...shop.ports.processes, detach: async (args) => started.push(args) }
  expect((await dispatch({ ...shop.ports, processes })).shifts).toMatchObject([{ action: 'stopped' }])
  expect(started).toEqual([['idle', '--mind', other]])
})

test('a chain reads five sessions and stages three candidates, and a dry run changes nothing', async () => {
  const shop = deskShop({ discover: { recurrence: 1 } })
  await ran(shop, '', ...['red', 'green', 'blue', 'cyan', 'pink', 'grey'].map((word) => `Idea: ${word}`))
  const before = shop.atHome()
  expect((await steps(shop, { dryRun: true }))[0]).toBe('ran: would read 5 sessions')
  expect(shop.atHome()).toEqual(before)
  expect(await steps(shop, {})).toEqual([
    'ran: 5 items from 5 sessions',
    'ran: 5 new on the watchlist',
    'ran: 3 candidates staged',
  ])
  expect(await idle(await shop.scene(), {})).toMatchObject({ skipped: { code: 'cooldown' } })
  expect((await steps(shop))[0]).toBe('ran: 1 item from 1 session')
})

test('with nothing to work on, or under STOP, the dispatcher starts no chain', async () => {
  const shop = deskShop()
  const started = []
  const ports = { ...shop.ports, processes: { detach: async (args) => started.push(args[0]) } }
  await registerMind(shop.ports, shop.reader.root, null)
  await startIdleChains(ports)
  await ran(shop, '', 'Idea: red')
  await shop.ports.home.placeStop()
  await startIdleChains(ports)
  expect(started).toEqual([])
  await shop.ports.home.removeStop()
  await startIdleChains(ports)
  expect(started).toEqual(['idle'])
})

test('each step can be a command, whose results keep their private origin', async () => {
  const sh = (script) => ({ command: ['sh', '-c', script] })
  const shop = deskShop({ reflect: sh('exit 3'), discover: sh('echo Shades'), adapt: sh('printf "# Pick\\nOne."') })
  await ran(shop, '', 'colours')
  expect(await steps(shop)).toEqual([
    expect.stringMatching(/^failed: sh failed/),
    ...Array(2).fill(expect.stringMatching(/^empty/)),
  ])
  expect((await shop.json('doctor')).checks).toContainEqual(
    expect.objectContaining({ name: 'idle', status: 'warning' }),
  )
  const { settings, ...scene } = await shop.scene()
  const reflect = { ...settings.reflect, ...sh('grep -o colours') }
  await idle({ ...scene, settings: { ...settings, reflect } }, { force: true })
  expect(await items(shop)).toMatchObject([{ text: 'colours' }, { text: 'Shades', draft: { title: 'Pick' } }])
  await expect(acceptItem(await shop.scene(), 2, false)).rejects.toMatchObject({ code: 'private-derivation' })
})

test('a new skill in a listed repo is watched once, with its commit, and a lost source is reported', async () => {
  const source = makeRepo({
    'pdf/SKILL.md': '\ufeff---\r\nname: pdf\r\ndescription: Use when: filling forms\r\n---\r\n',
  })
  const shop = deskShop({ discover: { sources: ['../gone', `file://${source}`] } })
  const release = async () => (await postRelease(await shop.scene(), { force: true })).steps
  expect(await release()).toMatchObject([
    { step: 'index', outcome: 'ran' },
    {
      step: 'discover',
      outcome: 'failed',
      detail: expect.stringMatching(/gone does not exist.*1 new on the watchlist/),
    },
  ])
  const origin = `pdf/SKILL.md in file://${source}, commit ${git(source, 'rev-parse', '--short=8', 'HEAD')}`
  expect(await items(shop)).toMatchObject([{ text: 'skill pdf: Use when: filling forms', evidence: [{ origin }] }])
  await moveItems(shop.ports, shop.reader, 'item.dismissed', [1])
  await release()
  expect(await items(shop)).toEqual([])
})

test('a close survives a reflect command that fails, and phase knows only its two names', async () => {
  const shop = deskShop({ reflect: { command: ['false'] } })
  expect(await shop.json('run', 'night')).toMatchObject({ state: 'closed' })
  await expect.poll(() => readFileSync(join(shop.home, 'attention.log'), 'utf8')).toContain('false failed')
  expect(shop.atHome('session.reflected')).toEqual([])
  const [wrong, help] = await Promise.all([shop.cli('phase', 'pre-work'), shop.cli('--help')])
  expect([wrong.code, help.stdout.includes('phase')]).toEqual([2, false])
})
