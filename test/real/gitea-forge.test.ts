import { describe, expect, test } from 'vitest'
import { issues } from '../../src/adapters/issues/index.js'
import { testForge } from '../adapters/forges/contract.js'
import { description, project } from '../adapters/git/task.js'
import { git } from '../support/git.js'
import { withGitea } from './gitea/server.js'

const gitea = withGitea()
const isClosed = (repo, number) => issues.isClosed([repo], { number, slug: undefined, repo: repo.name })

async function hostedProject(settings = {}) {
  const made = project({ forge: 'gitea', ...settings })
  return { ...made, app: await gitea.host(made.repo.path) }
}

describe('like every forge', () => testForge({ forge: 'gitea', remote: true }, (checkout) => gitea.host(checkout)))

test('a protected branch takes a squash only once it is green and approved, and its revert is a pull request', async () => {
  const { app, repo, forge, finish, poll, merge } = await hostedProject({ method: 'squash' })
  await app.protect({ status_check_contexts: ['CI / * (pull_request)'], required_approvals: 1 })
  const change = await finish('fix', { 'a.txt': 'a' })
  const unit = 'CI / test/unit (pull_request)'
  await app.report(change.head, { labeler: 'success' })
  expect(await poll(change)).toMatchObject({ checks: 'pending', detail: 'CI / * (pull_request): expected' })

  await app.report(change.head, { [unit]: 'failure', lint: 'warning' })
  await app.report(change.from, { [unit]: 'failure', lint: 'pending' })
  expect(await poll(change)).toMatchObject({
    checks: 'red',
    detail: `${unit}: failure, lint: warning`,
    onBase: 'pending',
  })
  expect((await merge(change)).refused).toMatch(/status checks/)

  for (let run = 0; run < 10; run++) await app.report(change.head, { [unit]: 'pending', lint: 'skipped' })
  await app.report(change.head, { [unit]: 'success' })
  expect(await poll(change)).toMatchObject({ checks: 'green', awaits: 'a required review' })
  expect((await merge(change)).refused).toMatch(/approvals/)

  await app.review(1, { verdict: 'APPROVED' })
  expect(await poll(change)).not.toHaveProperty('awaits')
  const { commit } = await merge(change)
  expect((await poll(change)).merge.commit).toBe(commit)
  expect(git(repo.path, 'log', '-1', '--format=%P %s', commit)).toBe(`${change.from} Fix it (#1)`)

  const opened = { commit: null, pullRequest: { number: 2, url: `${app.url}/pulls/2` } }
  expect([await forge.revert(repo, change, commit), await forge.revert(repo, change, commit)]).toEqual([opened, opened])
})

test('each round of a task has its own pull request, which waits for the checks that the last one had', async () => {
  const { app, repo, forge, finish, poll, merge } = await hostedProject()
  const first = await finish('fix', { 'a.txt': 'a' })
  await app.report(first.head, { unit: 'success' })
  await app.api('PATCH', 'pulls/1', { title: 'WIP: Fix it' })
  await forge.publish(repo, first, description)
  expect((await merge(first)).refused).toContain('is a draft')
  await app.api('PATCH', 'pulls/1', { title: 'Fix it' })
  await app.merge(1, { method: 'merge' })

  const second = await finish('fix', { 'b.txt': 'b' })
  expect(second.pullRequest.number).toBe(2)
  expect(await poll({ ...first, pullRequest: null })).toMatchObject({ state: 'merged', head: first.head })
  expect(await poll(second)).toMatchObject({ state: 'open', checks: 'pending', detail: 'unit: expected' })
  await app.close(2)
  expect((await poll(second)).state).toBe('closed')
  const closed = await Promise.all([1, 2].map((number) => isClosed(repo, number)))
  expect(closed).toEqual([true, false])
})

test('an issue blocks until it is closed, and a comment on it is found by its marker', async () => {
  const { app, repo } = await hostedProject()
  const { html_url: issue } = await app.openIssue()
  for (let count = 0; count < 21; count++) await app.api('POST', 'issues/1/comments', { body: 'Earlier.' })
  expect(await issues.findComment([repo], issue, '<!-- night -->')).toBeUndefined()
  const url = await issues.comment([repo], issue, '<!-- night -->\nDigest')
  expect(await issues.findComment([repo], issue, '<!-- night -->')).toBe(url)
  await expect(issues.findComment([repo], `${issue}0`, '')).rejects.toMatchObject({ code: 'bad-issue' })
  expect(await isClosed(repo, 1)).toBe(false)
  await app.close(1)
  expect(await isClosed(repo, 1)).toBe(true)
})

test('diagnose names what Gitea would refuse', async () => {
  const { app, repo, forge } = await hostedProject()
  expect(await forge.diagnose(repo)).toBeUndefined()
  await app.protect({ enable_merge_whitelist: true, merge_whitelist_usernames: ['ann'] })
  expect(await forge.diagnose(repo)).toContain('may not merge into main')
  await app.api('PATCH', '', { has_pull_requests: true, allow_merge_commits: false, default_merge_style: 'squash' })
  expect(await forge.diagnose(repo)).toContain('does not allow method: merge')
  const other = { ...repo, token_env: 'GITEA_TOKEN_OTHER' }
  expect(await forge.diagnose(other)).toContain('$GITEA_TOKEN_OTHER holds no token')
  process.env.GITEA_TOKEN_OTHER = gitea.tokens.eve
  expect(await forge.diagnose(other)).toContain(`cannot write to ${app.slug}`)
  process.env.GITEA_TOKEN_OTHER = 'expired'
  expect(await forge.diagnose(other)).toContain('rejected the token')
})
