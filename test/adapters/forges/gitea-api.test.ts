import { expect, test } from 'vitest'
import { giteaIssueAt, giteaOf } from '../../../src/adapters/forges/gitea-api.js'
import { git, makeRepo, repoAt } from '../../support/git.js'

const repo = repoAt(makeRepo(), { forge: 'gitea' })
const setOrigin = (url) => git(repo.path, 'config', 'remote.origin.url', url)

test.each([
  ['https://code.example.invalid/ann/app.js.git', {}, 'https://code.example.invalid'],
  ['http://ann:secret@example.invalid:3000/git/ann/app.js/', {}, 'http://example.invalid:3000/git'],
  ['ssh://git@example.invalid:2222/ann/app.js.git', {}, 'https://example.invalid'],
  [
    'git@example.invalid:ann/app.js.git',
    { url: 'https://example.invalid:3000/git/' },
    'https://example.invalid:3000/git',
  ],
])('the server of %s with %j is %s', async (origin, settings, root) => {
  setOrigin(origin)
  expect(await giteaOf({ ...repo, ...settings })).toEqual({ root, slug: 'ann/app.js', tokenVariable: 'GITEA_TOKEN' })
})

test('an issue is a Gitea’s only on the server of a configured repo, so that no other gets its token', async () => {
  setOrigin('https://example.invalid/ann/app.git')
  const at = (root) => giteaIssueAt(`${root}/ann/mind/issues/7#top`, [repo])
  expect(await at('https://Example.invalid')).toMatchObject({ gitea: { slug: 'ann/mind' }, number: 7 })
  expect([await at('https://other.invalid'), await at('http://example.invalid')]).toEqual([undefined, undefined])
})
