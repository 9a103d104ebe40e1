import { writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { targetOf } from '../../../src/adapters/forges/gh.js'
import { git, makeRepo, repoAt } from '../../support/git.js'
import { scratch } from '../../support/scratch.js'

const bin = scratch()
const ssh =
  'case $2 in github-work) echo hostname github.com;; office) echo hostname code.example.invalid;; *) echo hostname $2;; esac'
writeFileSync(join(bin, 'ssh'), `#!/bin/sh\n${ssh}\n`, { mode: 0o755 })
process.env.PATH = bin + delimiter + process.env.PATH

const repo = repoAt(makeRepo())
git(repo.path, 'remote', 'add', 'upstream', 'https://github.com/another/app')
git(repo.path, 'config', 'url.https://github.com/example/.insteadOf', 'ours:')
const hosted = { host: 'github.com', slug: 'example/app.js' }

test.each([
  ['https://github.com/example/app.js', hosted],
  ['https://user:token@github.com/example/app.js.git/', hosted],
  ['git@github.com:example/app.js.git', hosted],
  ['git@github.com-work:example/app.js.git', hosted],
  ['ssh://git@ssh.github.com:443/example/app.js.git', hosted],
  ['git@code.example.invalid:example/app.js.git', { ...hosted, host: 'code.example.invalid' }],
  ['git@github-work:example/app.js.git', hosted],
  ['office:example/app.js.git', { ...hosted, host: 'code.example.invalid' }],
  ['unknown:example/app.js.git', { slug: hosted.slug }],
  ['ours:app.js', hosted],
])('gh is pointed at the origin %s', async (url, target) => {
  git(repo.path, 'config', 'remote.origin.url', url)
  expect(await targetOf(repo)).toEqual({ cwd: repo.path, ...target })
})

test('an origin that names no repo is refused, where gh would choose upstream', async () => {
  git(repo.path, 'config', 'remote.origin.url', '/srv/example/app.git')
  await expect(targetOf(repo)).rejects.toThrow('its origin names no OWNER/REPO')
})
