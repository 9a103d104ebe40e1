import { expect, test } from 'vitest'
import { project } from '../adapters/git/task.js'
import { commit, git } from '../support/git.js'
import { startGitHub } from './github/server.js'

test('a pull request with a commit that main has dropped lands only once updated, and as a squash', async () => {
  const { repo, remote, forge, finish, merge } = project({ forge: 'github' })
  ;(await startGitHub()).host(repo.path)
  const leak = commit(repo.path, { 'secret.txt': 'key' })
  git(repo.path, 'push', remote, 'main')
  const change = await finish('fix', { 'a.txt': 'a' })
  git(remote, 'update-ref', 'refs/heads/main', `${leak}^`)

  expect((await merge(change, false)).refused).toContain('that main has dropped')
  await merge({ ...change, head: await forge.update(repo, change) })

  expect(git(remote, 'ls-tree', '--name-only', 'main')).toBe('README.md\na.txt')
  expect(git(remote, 'rev-list', 'main')).not.toContain(leak)
})
