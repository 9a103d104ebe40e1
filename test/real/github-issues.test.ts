import { beforeEach, expect, test } from 'vitest'
import { issues } from '../../src/adapters/issues/index.js'
import { project } from '../adapters/git/task.js'
import { git } from '../support/git.js'
import { replies, startGitHub } from './github/server.js'

const issue = 'https://github.com/example/mind/issues/7'
const marker = '<!-- digest night -->'
const isClosed = (repo, number, slug = undefined) => issues.isClosed([repo], { number, slug, repo: repo.name })

let [github, mind] = []
beforeEach(async () => {
  github = await startGitHub()
  mind = github.addRepo('example/mind')
  mind.openIssue({ number: 7 })
})

test('a comment whose reply was lost is found by its marker, pages down and cut to size', async () => {
  for (const body of Array(200).fill('Earlier.')) mind.comment(7, body)
  expect(await issues.findComment([], issue, marker)).toBeUndefined()
  github.loseReply('addComment')
  await expect(issues.comment([], issue, `${'.'.repeat(100_000)}\n${marker}`)).rejects.toThrow('502')
  expect(await issues.findComment([], `${issue}#top`, marker)).toBe(`${issue}#issuecomment-201`)
})

test('comments made at once each get their own URL', async () => {
  const urls = await Promise.all(['a', 'b', 'c', 'd'].map((body) => issues.comment([], issue, body)))
  expect(urls.map((url) => mind.commentsOn(7).find((each) => each.url === url).body)).toEqual(['a', 'b', 'c', 'd'])
})

test('a look that fails is not an absent comment', async () => {
  github.fault('/comments', replies.badGateway)
  await expect(issues.findComment([], issue, marker)).rejects.toThrow('HTTP 502')
})

test('an issue that does not exist is known to be a lasting fault', async () => {
  await expect(issues.findComment([], issue.replace('7', '8'), marker)).rejects.toMatchObject({ code: 'bad-issue' })
})

test.each(['--web', '7', 'https://github.com/example/mind', 'https://github.com/example/../issues/7'])(
  '%s is no issue, and never reaches gh',
  async (url) => {
    await expect(issues.comment([], url, 'Digest')).rejects.toThrow('issue must be a URL like')
    expect(github.asked()).toEqual([])
  },
)

test('an issue is closed only when GitHub says so', async () => {
  const { repo } = project({ forge: 'github' })
  const app = github.host(repo.path)
  app.openIssue({ number: 3, state: 'CLOSED' })
  app.openIssue({ number: 4 })
  expect([await isClosed(repo, 3), await isClosed(repo, 4)]).toEqual([true, false])
  github.fault('/issues/3', replies.badGateway)
  await expect(isClosed(repo, 3)).rejects.toThrow('502')
  await expect(isClosed(repo, 99)).rejects.toMatchObject({ code: 'no-issue' })
  expect(await isClosed({ ...repo, forge: 'git' }, 3)).toBe(true)
  git(repo.path, 'remote', 'set-url', 'origin', 'https://code.example.invalid/example/app.git')
  await expect(isClosed({ ...repo, forge: 'git' }, 3, 'example/app')).rejects.toMatchObject({ code: 'no-tracker' })
})

test('a pull request that was closed unmerged still blocks', async () => {
  const { repo } = project({ forge: 'github' })
  const app = github.host(repo.path)
  app.openPull('dropped', { state: 'CLOSED' })
  app.openPull('landed', { state: 'MERGED', mergedAt: '2026-11-04T08:00:00Z' })
  expect([await isClosed(repo, 1), await isClosed(repo, 2)]).toEqual([false, true])
})

test('an issue is reopened, unless it was closed as not planned', async () => {
  const { repo } = project({ forge: 'github' })
  const app = github.host(repo.path)
  const both = ['completed', 'not_planned'].map((stateReason) => app.openIssue({ state: 'CLOSED', stateReason }))
  for (const { url } of both) await issues.reopen([repo], url)
  expect(both.map(({ state }) => state)).toEqual(['OPEN', 'CLOSED'])
})
