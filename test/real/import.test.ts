import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { workshop } from '../support/workshop.js'
import { withGitea } from './gitea/server.js'
import { onGitea } from './gitea/workshop.js'
import { startGitHub } from './github/server.js'

const gitea = withGitea()
const imported = async (shop, ...args) => {
  const { tasks, error } = await shop.json('task', 'import', ...args)
  return error ?? tasks.map(({ id, change }) => `${id} ${change}`)
}
const draft = (shop, id) => readFileSync(join(shop.mind, `draft/${id}.md`), 'utf8')

test('GitHub: issues come through gh with their discussion and blockers, paged', async () => {
  const github = await startGitHub()
  const shop = workshop({ tasks: {}, repo: { forge: 'github' }, remotes: true })
  const [app, lib] = [github.host(shop.app), github.addRepo('other/lib')]
  const first = app.openIssue({ labels: ['a b&c'] })
  const blockedBy = [first, lib.openIssue(), lib.openIssue({ state: 'CLOSED' })]
  app.openIssue({ labels: ['a b&c'], blockedBy })
  for (let count = 0; count < 100; count++)
    app.openIssue({ labels: ['a b&c'], headRefName: 'x', lagging: true }, 'pull')
  for (let count = 0; count < 101; count++) app.comment(1, `Remark ${count}.`)

  expect(await imported(shop, '--label', 'a b&c')).toEqual(['app-1 created', 'app-2 created'])
  expect(draft(shop, 'app-1').match(/Remark/g)).toHaveLength(101)
  expect(draft(shop, 'app-2')).toContain('Blocked-by: app-1, https://github.com/other/lib/issues/1 #')
  expect(await imported(shop, '#1', 'app#1', `${first.url}#top`, 'other/lib#1')).toEqual([
    'app-1 unchanged',
    'other-lib-1 created',
  ])
  expect(await imported(shop, '#3')).toContain('is a pull request')
  expect(await imported(shop, '#999')).toContain('has no issue 999')
})

test('Gitea: issues come with their discussion and blockers, paged', async () => {
  const { shop, app } = await onGitea(gitea, { tasks: {} })
  const label = await app.api('POST', 'labels', { name: 'night', color: '#000000' })
  for (let count = 0; count < 22; count++) await app.openIssue({ labels: [label.id] })
  await app.openIssue()
  await app.api('POST', 'issues/1/comments', { body: 'Witness: `false`' }, 'eve')
  const [owner, repo] = app.slug.split('/')
  await app.api('POST', 'issues/2/dependencies', { owner, repo, index: 1 })

  expect(await imported(shop, '--label', 'nihgt')).toEqual([])
  expect(await imported(shop, '--label', 'night')).toHaveLength(22)
  expect(await imported(shop, `${app.url}/issues/1`, '#2')).toEqual(['app-1 unchanged', 'app-2 unchanged'])
  expect(draft(shop, 'app-1')).toContain('> eve commented:\n>\n> Witness: `false`')
  expect(draft(shop, 'app-2')).toContain('Blocked-by: app-1 #')
})
