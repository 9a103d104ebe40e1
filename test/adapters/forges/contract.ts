import { expect, test } from 'vitest'
import { clone, commit, git } from '../../support/git.js'
import { scratch } from '../../support/scratch.js'
import { inMinutes } from '../../support/workshop.js'
import { description, project } from '../git/task.js'
import { testStacks } from './stack-contract.js'

/** What every forge does alike. `host` puts a new checkout's origin on the forge. If that has a `cloneUrl`, it serves the repo itself. */
export function testForge(kind, host = (_checkout) => undefined) {
  const start = async (settings = {}) => {
    const made = project({ ...kind, ...settings })
    const served = (await host(made.repo.path))?.cloneUrl?.()
    /** Runs git where everyone's main is, or on a fresh copy of that. */
    const onShared = (...args) => {
      if (served) git(made.shared, 'fetch', served, 'main:main')
      return git(made.shared, ...args)
    }
    /** Someone commits to main, where others see it. */
    const onBase = (files) => {
      const path = made.remote ? clone(served ?? made.remote) : made.repo.path
      const id = commit(path, files)
      if (made.remote) git(path, 'push')
      return id
    }
    /** Moves a branch by force or, given no commit, deletes it. */
    const setShared = (branch, to) =>
      served
        ? git(made.repo.path, 'push', '--force', served, `${to}:refs/heads/${branch}`)
        : git(made.shared, 'update-ref', ...(to ? [] : ['-d']), `refs/heads/${branch}`, ...(to ? [to] : []))
    const main = () => onShared('rev-parse', 'main')
    /** A published branch with one commit for each set of files. A forge needs no prepared or sealed worktree. */
    const finish = async (task, ...commits) => {
      const [path, branch, from] = [scratch(), `shiftledger/${task}`, main()]
      git(made.repo.path, 'worktree', 'add', '--quiet', '-b', branch, path, from)
      const head = commits.map((files) => commit(path, files)).at(-1)
      const change = { branch, base: 'main', from, head, path, pullRequest: null }
      return { ...change, pullRequest: (await made.forge.publish(made.repo, change, description)).pullRequest }
    }
    return { ...made, onShared, onBase, setShared, main, finish }
  }

  testStacks(kind, start)

  // The method shapes the commit, and the remote only where it goes.
  test.each(kind.remote ? ['merge', 'squash'] : ['squash'])(
    'publishes, merges by %s and reverts, each safe to repeat',
    async (method) => {
      const { repo, onShared, forge, finish, poll, merge, onBase, main } = await start({ method })
      const change = await finish('fix', { 'a.txt': 'a' }, { 'b.txt': 'b' })
      const published = { remote: kind.remote ? 'origin' : null, pullRequest: change.pullRequest }
      expect(await forge.publish(repo, change, description)).toEqual(published)
      const quiet = { head: change.head, behind: false, conflicts: [], detail: '', labels: [], mindFiles: [] }
      const own = {
        checks: kind.forge === 'github' ? 'green' : 'none',
        ...(change.pullRequest && { queued: false, threads: [], updatedAt: expect.any(String) }),
      }
      expect(await poll(change)).toEqual({ ...quiet, ...own, state: 'open', merge: null })

      const merged = await forge.merge(repo, change, { title: 'Fix it', body: 'Why.', upToDate: true })
      expect(onShared('log', '-1', '--format=%B', 'main')).toMatch(/^Fix it( \(#1\))?\n\nWhy\.$/)
      expect([merged, await merge(change)]).toEqual([{ commit: main() }, { commit: main() }])
      const parents = method === 'merge' ? `${change.from} ${change.head}` : change.from
      expect(onShared('log', '-1', '--format=%P', 'main')).toBe(parents)

      onBase({ 'later.txt': 'later' })
      const reverted = await forge.revert(repo, change, merged.commit)
      expect(await forge.revert(repo, change, merged.commit)).toEqual(reverted)
      expect(reverted).toEqual({ commit: main(), pullRequest: null })
      expect(onShared('ls-tree', '--name-only', 'main')).toBe('README.md\nlater.txt')
      const landing = { ...merged, at: expect.stringMatching(/^\d{4}-.*Z$/), revertedBy: main() }
      expect(await poll(change)).toEqual({ ...quiet, state: 'merged', checks: 'none', merge: landing })
    },
  )

  test('a survey names the changes of which a poll has news, and no other', async () => {
    const { repo, setShared, forge, finish, poll, merge, onBase } = await start()
    const changes = []
    for (const name of ['idle', 'pushed', 'conflicting', 'deleted', 'merged', 'reverted'])
      changes.push({ ...(await finish(name, { [`${name}.txt`]: name })), name, heedsBase: false })
    const [idle, pushed, , deleted, merged, reverted] = changes
    for (const change of [merged, reverted]) change.merge = await merge(change, false)
    for (const change of changes) change.seen = { ...(await poll(change)), at: inMinutes(5) }
    const survey = async (some = changes) => (await forge.survey(repo, some)).map(({ name }) => name).sort()
    expect(await survey()).toEqual([])

    onBase({ 'merged.txt': 'later work', 'conflicting.txt': 'theirs' })
    commit(pushed.path, { 'more.txt': 'more' })
    if (kind.remote) git(pushed.path, 'push', 'origin', 'HEAD')
    setShared(deleted.branch, '')
    await forge.revert(repo, reverted, reverted.merge.commit)
    expect(await survey()).toEqual(['conflicting', 'deleted', 'pushed', 'reverted'])
    expect(await survey([{ ...idle, heedsBase: true }])).toEqual(['idle'])

    setShared('main', idle.from)
    expect(await survey([idle, merged])).toEqual(['idle', 'merged'])
  })

  test('a commit pushed after the witness is seen, and so is a conflict; neither merges', async () => {
    const { repo, forge, finish, poll, merge, onBase, main } = await start()
    const witnessed = await finish('fix', { 'a.txt': 'a' })
    const head = commit(witnessed.path, { 'a b.txt': 'ours' })
    if (kind.remote) git(witnessed.path, 'push', 'origin', 'HEAD')
    expect(await merge(witnessed)).toEqual({ refused: `shiftledger/fix has moved to ${head}` })
    expect(main()).toBe(witnessed.from)

    onBase({ 'a b.txt': 'theirs' })
    expect(await poll(witnessed)).toMatchObject({ state: 'open', head, behind: true, conflicts: ['a b.txt'] })
    await expect(forge.update(repo, { ...witnessed, head })).rejects.toThrow('conflicts in a b.txt')
    expect(await merge({ ...witnessed, head }, false)).toEqual({ refused: 'it conflicts with main in a b.txt' })

    if (!witnessed.pullRequest) return
    expect(await forge.close(repo, witnessed.branch)).toEqual([witnessed.pullRequest])
    expect([await forge.close(repo, witnessed.branch), (await poll(witnessed)).pullClosed]).toEqual([[], true])
  })

  test('a change merges only on top of the newest code, and the Mind’s own commits are none', async () => {
    const { repo, forge, finish, poll, merge, onBase, main } = await start({ isMind: true })
    const change = await finish('fix', { 'a.txt': 'a', 'draft/x.md': 'x' })
    git(change.path, 'switch', '--quiet', '--detach')
    onBase({ 'other.txt': 'merged first' })
    expect(await merge(change)).toEqual({ refused: 'it is behind main' })
    const head = await forge.update(repo, change)
    expect(await forge.update(repo, change)).toBe(head)

    onBase({ 'batches/night.md': 'digest' })
    const updated = { ...change, head }
    expect(await poll(change)).toMatchObject({ state: 'open', head, behind: false, mindFiles: ['draft/x.md'] })
    expect(await forge.poll({ ...repo, isMind: false }, updated)).toMatchObject({ behind: true, mindFiles: [] })
    expect(await merge(updated)).toEqual({ commit: main() })
    expect((await poll(updated)).mindFiles).toEqual(['draft/x.md'])
  })
}
