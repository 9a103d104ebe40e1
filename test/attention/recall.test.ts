import { realpathSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { recall } from '../../src/attention/commands/recall.js'
import { registerMind } from '../../src/commands/registry.js'
import { deskShop, manifest } from '../support/desk.js'
import { makeRepo } from '../support/git.js'

const places = async (shop, query, options) =>
  (await recall(shop.ports, shop.reader, query, options)).map(({ kind, path, task }) => `${kind} ${path ?? task}`)

test('what people wrote ranks above machine text, of which only the newest is searched', async () => {
  const shop = deskShop()
  const outputs = Array.from({ length: 35 }, (_, day) => [
    `automations/output/on/${2000 + day}.md`,
    'Licences, licences.',
  ])
  shop.write({
    'complete/2026/01/audit.md': '# Audit\n\nCheck the licence of each package.\n',
    'automations/on.md': manifest('On', '', 'List licences.\n\n## Pattern\n\nThe mirror is flaky.'),
    'automations/off.md': manifest('Off', 'enabled: false', 'List licences.'),
    ...Object.fromEntries(outputs),
  })
  const all = await places(shop, 'did we already do licences?', { limit: 100 })
  const written = ['manifest automations/on.md', 'task complete/2026/01/audit.md']
  expect([all.slice(0, 2), all.length]).toEqual([written, 33])
  expect(all).not.toContain('output automations/output/on/2004.md')
  expect(await places(shop, 'licenses', { level: 2 })).toEqual(written)
  expect(await places(shop, 'flaky mirror')).toEqual(['pattern automations/on.md'])
})

test('a template’s comments are neither found nor quoted', async () => {
  const shop = deskShop()
  shop.write({ 'draft/x.md': '# Walrus\n\nType:  # such as bug\n\n<!-- Say where\nto look. -->\nCount the tusks.\n' })
  expect(await places(shop, 'look bug')).toEqual([])
  expect(await recall(shop.ports, shop.reader, 'walrus')).toMatchObject([{ excerpt: 'Count the tusks.' }])
})

test('the index follows edits and removals', async () => {
  const shop = deskShop()
  await registerMind(shop.ports, shop.reader.root, null)
  shop.write({ 'draft/x.md': '# Walrus\n', 'draft/y.md': '# Walrus tusks\n' })
  expect(await places(shop, 'walrus')).toHaveLength(2)
  shop.write({ 'draft/x.md': '# Narwhal\n' })
  rmSync(join(shop.mind, 'draft/y.md'))
  expect([await places(shop, 'walrus'), await places(shop, 'narwhal')]).toEqual([[], ['task draft/x.md']])
})

test('--all searches other Minds, but never their automations', async () => {
  const shop = deskShop()
  const files = {
    'draft/t.md': '# Walrus\n',
    'automations/w.md': manifest('Walrus'),
    'automations/output/w/1.md': 'walrus',
  }
  await registerMind(shop.ports, realpathSync(makeRepo(files)), null)
  expect([await places(shop, 'walrus'), await places(shop, 'walrus', { all: true })]).toEqual([[], ['task draft/t.md']])
})

test('last night is the latest shift’s packets and digest', async () => {
  const shop = deskShop(
    {},
    { worker: 'shiftledger report proof --claim "The leak is in the pool"; touch "$SHIFTLEDGER_DONE"' },
  )
  await shop.cli('run', 'night')
  expect((await shop.json('recall', 'what did last night find?')).hits).toMatchObject([
    { kind: 'proof', excerpt: 'The leak is in the pool', command: 'shiftledger explain a --shift night' },
    { kind: 'digest', slot: 'night', level: 1 },
  ])
})

test('a new task or automation is warned of its near duplicate, and of no other', async () => {
  const shop = deskShop()
  shop.write({ 'automations/deps.md': manifest('Report outdated dependencies'), 'draft/p.md': '# Fix the parser\n' })
  const [task, other, automation] = await Promise.all([
    shop.cli('task', 'new', 'Fixing our parsers'),
    shop.cli('task', 'new', 'Fix the login page'),
    shop.cli('automation', 'create', 'old', '--title', 'Outdated dependency report', '--prompt', 'Look.'),
  ])
  expect([task.stderr, other.stderr]).toEqual(['Near duplicate of draft/p.md: Fix the parser\n', ''])
  expect(automation.stderr).toContain('Near duplicate of automations/deps.md')
})
