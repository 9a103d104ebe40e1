import { expect, test } from 'vitest'
import { serve } from '../server/client.js'
import { expectCleanAudit, glance, ok } from '../support/reviewing.js'
import { scripts } from '../support/workshop.js'
import { withGitea } from './gitea/server.js'
import { onGitea } from './gitea/workshop.js'

const gitea = withGitea()

test('a stack outlives its first squash and branch, and one request merges the rest into a protected base', async () => {
  const { shop, app } = await onGitea(gitea, {
    tasks: { a: glance('a'), b: glance('b', { 'Blocked-by': 'a' }), c: glance('c', { 'Blocked-by': 'b' }) },
    brief: { stack: 'yes', 'merge-cap': 0 },
    repo: { method: 'squash' },
    worker: `echo "$SHIFTLEDGER_TASK" > shared.txt; ${scripts.change}`,
  })
  await app.protect({ status_check_contexts: ['unit'] })
  await ok(shop, 'run', 'night')
  const pulls = async () => (await app.pulls()).map(({ base, merged }) => [base.ref, merged])
  expect(await pulls()).toEqual(['main', 'shiftledger/a', 'shiftledger/b'].map((base) => [base, false]))

  await app.merge(1, { deleteBranch: true })
  const api = await serve(shop)
  expect(await api.refusal('merge', { task: 'c', body: {} })).toBe('409 parent-unmerged')
  await api.ok('merge', { task: 'c', body: { stack: true } })
  expect(await pulls()).toEqual(Array(3).fill(['main', true]))
  const commits = await app.api('GET', 'commits?limit=3')
  expect(commits.map(({ files }) => files.map(({ filename }) => filename).sort())).toEqual(
    ['c', 'b', 'a'].map((id) => [`${id}.txt`, 'shared.txt']),
  )
  await expectCleanAudit(shop)
})
