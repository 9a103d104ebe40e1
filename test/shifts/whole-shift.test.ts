import { expect, test } from 'vitest'
import { git } from '../support/git.js'
import { scripts, workshop } from '../support/workshop.js'

const glance = (id) => ({ Consequence: 'glance', Witness: `\`test -e ${id}.txt\`` })

test.each([true, false])('a shift runs from brief to Mind commit (remotes: %s)', async (remotes) => {
  const shop = workshop({
    tasks: { a: glance('a'), b: { ...glance('b'), 'Blocked-by': 'a' }, c: {} },
    brief: { 'merge-cap': 1 },
    repo: { check: ['true'] },
    worker: `[ "$SHIFTLEDGER_TASK" != b ] || [ -e a.txt ] || exit 1\n${scripts.change}`,
    remotes,
    realProcesses: remotes,
  })

  const { code, stdout, stderr } = await shop.cli('run', 'night', '--json')

  expect(code, stderr).toBe(0)
  expect(JSON.parse(stdout)).toMatchObject({
    state: 'closed',
    tasks: [
      { id: 'a', state: 'merged', reason: 'merged unattended' },
      { id: 'b', state: 'done', reason: 'merge-cap is 1, and no place is left' },
      { id: 'c', state: 'done', reason: 'its tier is judge, so you decide' },
    ],
    counters: { merges: 1, glanceAutoMerges: 1, sessions: 3, workersCrashed: 0, tokens: null },
  })
  if (remotes) git(shop.mind, 'pull', '--quiet')
  expect(git(shop.mind, 'ls-files', '*.md', '*.jsonl').split('\n')).toEqual([
    'active/b.md',
    'active/c.md',
    'autonomy_log.md',
    'batches/ledgers/night.jsonl',
    'batches/night.md',
    expect.stringMatching(/^complete\/\d{4}\/\d\d\/a\.md$/),
  ])
  expect(git(shop.appRemote ?? shop.app, 'show', 'main:a.txt')).toBe('fixed')
  expect(await shop.json('audit', 'night')).toMatchObject({ ok: true, findings: [] })
})
