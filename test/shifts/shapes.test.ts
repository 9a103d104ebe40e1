import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runInProcess } from '../support/command-line.js'
import { commit, git, makeRepo } from '../support/git.js'
import { expectCleanAudit, glance, ok } from '../support/reviewing.js'
import { scratch } from '../support/scratch.js'
import { scripts, workshop } from '../support/workshop.js'

test('work in a subfolder merges to the first remote, though its worker redirects that and breaks the checkout', async () => {
  const shop = workshop({
    tasks: { a: glance('a') },
    brief: { 'merge-cap': 1 },
    repo: { path: '../app/web', check: ['test', '-f', 'page'] },
    remotes: true,
  })
  commit(shop.app, { 'web/page': '' })
  git(shop.app, 'push', '--quiet')
  const fork = join(shop.root, 'fork.git')
  git(shop.root, 'clone', '--quiet', '--bare', shop.appRemote, fork)
  const refs = git(fork, 'for-each-ref')
  shop.setWorker(`git remote set-url origin ${fork}; git config core.bare true; ${scripts.change}`)

  await ok(shop, 'run', 'night')

  expect(git(shop.appRemote, 'show', 'main:web/a.txt')).toBe('fixed')
  expect(git(fork, 'for-each-ref')).toBe(refs)
  expect(shop.data('push.reserved')).toMatchObject([{ text: expect.stringContaining('core.bare') }])
  expect((await shop.cli('digest')).stdout).toContain(`--replace-all remote.origin.url ${shop.appRemote}`)
  expect(shop.data('closeout.failed')).toEqual([])
  await expectCleanAudit(shop)
})

test('init in a monorepo’s subfolder makes that the project', async () => {
  const manifest = JSON.stringify({ scripts: { test: 'node --test' } })
  const top = makeRepo({ 'go.mod': '', 'apps/web/package.json': manifest, 'apps/web/src/a.js': '' })
  await runInProcess(['init'], { cwd: join(top, 'apps/web/src'), env: { ...process.env, SHIFTLEDGER_HOME: scratch() } })
  expect(readFileSync(join(top, 'shiftledger.yaml'), 'utf8')).toMatch(/web:\n +path: apps\/web .*check: \[npm, test\]/s)
})
