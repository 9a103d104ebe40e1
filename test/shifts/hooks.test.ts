import { expect, test } from 'vitest'
import { addHook, git } from '../support/git.js'
import { workshop } from '../support/workshop.js'

test('a hook’s refusal is repaired, and the work lands under the repo’s kind of message', async () => {
  const shop = workshop({
    tasks: { a: { Type: 'docs', Consequence: 'glance', Witness: '`test -f a.txt`' } },
    brief: { 'merge-cap': 1 },
    repo: { check: ['true'], method: 'squash', message: '{{conventional_type}}: {{lower_title}}\n\n{{summary}}' },
    remotes: true,
    env: { DEPLOY_TOKEN: 'a-dummy-value-0123456789' },
    worker: `if grep -q "found a draft"; then echo final; else echo DRAFT; fi > a.txt
      shiftledger report done "Wrote it with $DEPLOY_TOKEN. Closes #1."`,
  })
  addHook(shop.app, 'pre-commit', 'if grep -q DRAFT a.txt; then echo found a draft; exit 1; fi')
  addHook(shop.app, 'commit-msg', 'grep -q "^docs: " "$1"')
  for (const hook of ['pre-commit', 'commit-msg', 'pre-push']) addHook(shop.mind, hook, 'exit 1')

  expect((await shop.cli('doctor')).stdout).toMatch(/ok +hooks app/)
  await shop.cli('run', 'night')

  expect(shop.data('lease.granted').flatMap(({ repairs }) => repairs ?? [])).toEqual(['hook-refused'])
  expect(git(shop.appRemote, 'show', 'main:a.txt')).toBe('final')
  const message = git(shop.appRemote, 'log', '-1', '--format=%B')
  expect(message).toMatch(/^docs: task a\n\nWrote it with .*Closes # 1\.$/s)
  expect(message).not.toContain('dummy')
  expect(git(shop.mindRemote, 'ls-tree', '-r', '--name-only', 'main', 'complete')).toMatch(/\/a\.md$/)
  expect(await shop.json('audit', 'night')).toMatchObject({ ok: true })
})
