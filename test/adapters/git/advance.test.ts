import { expect, test } from 'vitest'
import { push } from '../../../src/adapters/git/advance.js'
import { addRemote, commit, git, makeRepo, protectMain } from '../../support/git.js'

function ahead() {
  const path = makeRepo()
  const remote = addRemote(path)
  commit(path, { 'a.txt': 'a' })
  return { path, remote }
}

test('a hook that declines, and a name that is taken, refuse a push', async () => {
  const { path, remote } = ahead()
  protectMain(remote)
  expect(await push(path, 'origin', 'HEAD', 'main')).toEqual({ refused: expect.stringContaining('declined') })
  expect(await push(path, 'origin', 'HEAD', 'main/a')).toEqual({ refused: expect.stringContaining('main/a') })
})

test('a rejection for any other reason is an unknown failure', async () => {
  const { path, remote } = ahead()
  git(remote, 'config', 'receive.procReceiveRefs', 'refs/heads')
  await expect(push(path, 'origin', 'HEAD', 'main')).rejects.toMatchObject({ code: 'git' })
})
