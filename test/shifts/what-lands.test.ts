import { expect, test } from 'vitest'
import { commit, git } from '../support/git.js'
import { expectCleanAudit, glance, ok } from '../support/reviewing.js'
import { scripts, workshop } from '../support/workshop.js'

test('neither a commit that is dropped meanwhile nor a stray link lands, and the digest names the link', async () => {
  const shop = workshop({
    tasks: { a: glance('a') },
    brief: { 'merge-cap': 1 },
    repo: { check: ['true'] },
    remotes: true,
  })
  const leak = commit(shop.app, { 'secret.txt': 'key' })
  git(shop.app, 'push', '--quiet')
  const drop = `git -C ${shop.appRemote} update-ref refs/heads/main ${leak}^`
  shop.setWorker(`${drop}; ln -s ${shop.app} node_modules; ${scripts.change}`)

  await ok(shop, 'run', 'night')

  expect(git(shop.appRemote, 'diff', '--name-only', `${leak}^`, 'main')).toBe('a.txt')
  expect(git(shop.appRemote, 'rev-list', '--all')).not.toContain(leak)
  expect((await shop.cli('digest')).stdout).toMatch(/left out, and kept in .*node.{1,2}modules/s)
  await expectCleanAudit(shop)
})
