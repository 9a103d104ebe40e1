import { expect, test } from 'vitest'
import { clone, commit, git } from '../support/git.js'
import { ok } from '../support/reviewing.js'
import { withGitea } from './gitea/server.js'
import { onGitea } from './gitea/workshop.js'
import { onGitHub } from './github/workshop.js'

const gitea = withGitea()

const forges = {
  async GitHub() {
    const { shop, app } = await onGitHub({ tasks: { a: {} } })
    const stack = async (base) => {
      const pull = app.openPull('mine', { baseRefName: base })
      return () => Object.assign(pull, { state: 'CLOSED' })
    }
    return { shop, url: shop.appRemote, stack }
  },
  async Gitea() {
    const { shop, app } = await onGitea(gitea, { tasks: { a: {} } })
    const stack = async (base) => {
      const { number } = await app.api('POST', 'pulls', { head: 'mine', base, title: 'Mine' })
      return () => app.close(number)
    }
    return { shop, url: app.cloneUrl(), stack }
  },
}

test.each(Object.keys(forges))('on %s a merged branch stays while a pull request is stacked on it', async (name) => {
  const { shop, url, stack } = await forges[name]()
  await ok(shop, 'run', 'night')
  const person = clone(url)
  git(person, 'switch', '-qc', 'mine', 'origin/shiftledger/a')
  commit(person, { 'mine.txt': 'on top\n' })
  git(person, 'push', '-q', 'origin', 'mine')
  const close = await stack('shiftledger/a')
  await ok(shop, 'merge', 'a', '--anyway')
  const published = () => git(person, 'ls-remote', '--heads', 'origin', 'shiftledger/a')

  expect((await ok(shop, 'clean')).branches).toMatchObject([{ kept: 'unmerged work is stacked on it' }])
  expect(published()).not.toBe('')

  await close()
  expect((await ok(shop, 'clean')).branches).toEqual([
    { repo: 'app', branch: 'shiftledger/a', places: ['here', 'origin'] },
  ])
  expect(published()).toBe('')
  expect((await ok(shop, 'status', '--refresh')).tasks).toMatchObject([{ state: 'merged' }])
})
