import { execSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { clone, commit, git, writeFiles } from '../support/git.js'
import { scripts } from '../support/workshop.js'
import { bench } from './bench.js'

const visible = ({ mind }) => git(mind, 'ls-files', '--others', '--exclude-standard').split('\n').filter(Boolean)
const stateOf = async (shop) => (await shop.json('automation', 'show', 'deps')).sharing

test('manifest, history and output are shared together or not at all, through the five states', async () => {
  const shop = await bench()
  await shop.create('deps', '--output-dir', 'my reports')
  await shop.cli('automation', 'run', 'deps')
  const backups = ['deps.md~', '.deps.md.swp', 'deps.md.bak', '#deps.md#', '.#deps.md']
  writeFiles(shop.mind, Object.fromEntries(backups.map((name) => [`automations/${name}`, 'An editor left this.'])))
  expect([await stateOf(shop), visible(shop)]).toEqual(['private', []])

  shop.write('deps', 'output: { dir: my reports }\nshared: true')
  const marked = await shop.json('automation', 'show', 'deps')
  expect(marked).toMatchObject({ sharing: 'shared-but-ignored', origin: 'private', approved: true })
  expect([marked.notices[0], visible(shop)]).toEqual([expect.stringContaining('automation share deps'), []])

  expect(await shop.json('automation', 'share', 'deps')).toMatchObject({ sharing: 'shared', origin: 'shared' })
  expect(visible(shop)).toHaveLength(3)

  shop.write('deps', 'output: { dir: my reports }')
  expect([await stateOf(shop), visible(shop)]).toEqual(['private-but-publishing', []])

  await shop.cli('automation', 'share', 'deps')
  git(shop.mind, 'add', '--all')
  git(shop.mind, 'commit', '--message', 'Share')
  const { stdout, stderr } = await shop.cli('automation', 'unshare', 'deps')
  expect(stderr).toContain('history keeps whatever was pushed')
  expect([await stateOf(shop), git(shop.mind, 'diff', '--cached')]).toEqual(['private-but-tracked', ''])
  execSync(stdout.match(/`(git rm .*)`/)[1], { cwd: shop.mind })
  expect([await stateOf(shop), visible(shop)]).toEqual(['private', []])
})

test('a rule of the person’s own can neither publish a private automation nor half of a shared one', async () => {
  const shop = await bench()
  commit(shop.mind, { '.gitignore': '!*.md\n' })
  await shop.create('deps')
  await shop.cli('automation', 'run', 'deps')
  expect(visible(shop)).toEqual([])
  writeFiles(shop.mind, { '.gitignore': 'deps.md\n' })
  const shared = await shop.json('automation', 'share', 'deps')
  expect([shared.ok, shared.notices[0], visible(shop)]).toEqual([false, expect.stringContaining('.gitignore:1'), []])
})

test('a shift’s commits and a pull go on working beside automations, and publish no private one', async () => {
  const shop = await bench({
    withBrief: true,
    remotes: true,
    worker: `[ -n "$SHIFTLEDGER_AUTOMATION" ] || ${scripts.done}`,
  })
  await Promise.all([shop.create('secret'), shop.create('open', '--shared')])
  for (const slug of ['secret', 'open']) await shop.cli('automation', 'run', slug)
  const other = clone(shop.mindRemote)
  commit(other, { 'automations/theirs.md': '---\nshared: true\n---\n## Prompt\nDo theirs.\n' })
  git(other, 'push', '--quiet')
  expect((await shop.json('run', 'night')).state).toBe('closed')
  git(shop.mind, 'pull', '--quiet', '--ff-only')
  expect(git(shop.mindRemote, 'ls-tree', '-r', '--name-only', 'main')).not.toContain('secret')
  const { automations } = await shop.json('automation', 'list')
  expect(automations.map(({ slug, state, sharing }) => `${slug} ${state} ${sharing}`)).toEqual([
    'open ready shared',
    'secret ready private',
    'theirs blocked shared',
  ])
})

test('a manifest that is written by hand and does not read is private all the same', async () => {
  const shop = await bench()
  shop.write('deps', 'timeout_minutes: soon')
  shop.write('my [secret] job')
  const { automations } = await shop.json('automation', 'list')
  expect([automations.map(({ state }) => state), visible(shop)]).toEqual([['broken', 'broken'], []])
})

test('a shared automation publishes nothing that a removed, private namesake left', async () => {
  const shop = await bench()
  await shop.create('deps')
  await shop.cli('automation', 'run', 'deps')
  await shop.cli('automation', 'remove', 'deps')
  expect(await shop.create('deps', '--shared')).toMatchObject({ sharing: 'shared-but-ignored' })
  expect(visible(shop)).toEqual(['automations/deps.md'])

  shop.write('deps', 'shared: true\noutput: { dir: reports }')
  await shop.cli('automation', 'approve', 'deps', '--yes')
  expect(await shop.json('automation', 'run', 'deps')).toMatchObject({ status: 'ok' })
  expect(visible(shop)).toEqual(['automations/deps.md'])
})

test.each(['approve', 'run'])('a manifest written by hand is hidden by a refused `%s` too', async (verb) => {
  const shop = await bench()
  shop.write('deps')
  expect([(await shop.cli('automation', verb, 'deps')).code, visible(shop)]).toEqual([1, []])
})
