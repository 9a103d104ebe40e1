import { expect, test } from 'vitest'
import { worktrees } from '../../../src/adapters/git/worktrees.js'
import { commit, git } from '../../support/git.js'
import { scratch } from '../../support/scratch.js'
import { asWorker, description, signal } from '../git/task.js'

/** What every forge does alike with stacks. `start` is that of `testForge`. */
export function testStacks(kind, start) {
  async function stacking(method) {
    const made = await start({ method })
    const { repo, forge } = made
    const refsTo = (parents) =>
      parents.map(({ branch, head, former = [], landing = null }) => ({
        repo: repo.name,
        branch,
        head,
        former,
        landing,
      }))
    /** A change as the ledger would give it, with its parents as they now stand. */
    const ref = (change) => ({ ...change, parents: refsTo(change.on ?? []) })
    async function build(task, on, files) {
      const stack = { parents: refsTo(on), hasMergedBlockers: false }
      const [checkout] = await worktrees.prepare(scratch(), task, [repo], signal, stack)
      commit(checkout.path, files, undefined, asWorker)
      const { change } = await worktrees.seal(repo, checkout, 'Finish', stack.parents)
      const built = { ...change, on, path: checkout.path, pullRequest: null }
      return { ...built, pullRequest: (await forge.publish(repo, ref(built), description)).pullRequest }
    }
    const poll = (change) => made.poll(ref(change))
    /** Returns the files of its own diff, once it is up to date. */
    async function follow(change) {
      const before = change.head
      change.head = await forge.update(repo, ref(change))
      git(repo.path, 'merge-base', '--is-ancestor', before, change.head)
      const { stack, ...seen } = await poll(change)
      expect([seen.head, seen.behind, stack.outdated]).toEqual([change.head, false, false])
      change.from = stack.from
      return [stack.target, git(repo.path, 'diff', '--name-only', stack.from, change.head)]
    }
    async function land(change) {
      const merged = await made.merge(ref(change))
      expect(merged).toEqual({ commit: made.main() })
      change.landing = merged.commit
      await poll(change)
    }
    return { ...made, ref, build, poll, follow, land }
  }

  test.each(kind.remote ? ['merge', 'squash'] : ['squash'])(
    'a diamond shows each change’s own diff, and lands in order by %s',
    async (method) => {
      const { onShared, merge, ref, build, poll, follow, land } = await stacking(method)
      const a = await build('a', [], { 'a.txt': 'a' })
      const b = await build('b', [a], { 'a.txt': 'b', 'b.txt': 'b' })
      const c = await build('c', [a], { 'c.txt': 'c' })
      const d = await build('d', [b, c], { 'c.txt': 'd', 'd.txt': 'd' })
      expect([b.from, b.files, d.files]).toEqual([a.head, 2, 2])
      // On a forge with pull requests, one that is against any other branch than its target is outdated.
      expect((await poll(b)).stack).toMatchObject({ target: a.branch, outdated: false })
      expect((await poll(d)).stack).toMatchObject({ target: `shiftledger/base-${d.from.slice(0, 8)}`, outdated: false })
      expect(await merge(ref(b))).toEqual({ refused: 'a change under it has not merged' })

      await land(a)
      expect(await poll(b)).toMatchObject({ state: 'open', conflicts: [], stack: { outdated: true } })
      expect(await follow(b)).toEqual(['main', 'a.txt\nb.txt'])
      await land(b)
      expect(await follow(c)).toEqual(['main', 'c.txt'])
      expect(await follow(d)).toEqual([c.branch, 'c.txt\nd.txt'])
      await land(c)
      expect(await follow(d)).toEqual(['main', 'c.txt\nd.txt'])
      await land(d)
      expect(['a', 'b', 'c', 'd'].map((name) => onShared('show', `main:${name}.txt`)).join('')).toBe('bbdd')
    },
  )

  test('a child follows a parent that was rewritten, and is told of one that conflicts', async () => {
    const { repo, forge, ref, build, poll, follow } = await stacking('merge')
    const a = await build('a', [], { 'a.txt': 'a', 'mistake.txt': 'oops' })
    const b = await build('b', [a], { 'b.txt': 'b' })
    const rework = (files) => {
      Object.assign(a, { former: [...(a.former ?? []), a.head], head: commit(a.path, files) })
      if (kind.remote) git(a.path, 'push', '--force', 'origin', 'HEAD')
    }
    git(a.path, 'reset', '--hard', a.from)
    rework({ 'a.txt': 'better' })
    expect(await poll(b)).toMatchObject({ behind: true, behindBy: [a.head], conflicts: [] })
    const outdated = ref(b)
    expect(await follow(b)).toEqual([a.branch, 'b.txt'])
    expect(await forge.update(repo, outdated)).toBe(b.head)
    expect(git(repo.path, 'ls-tree', '--name-only', b.head)).toBe('README.md\na.txt\nb.txt')

    rework({ 'b.txt': 'the parent’s' })
    const seen = await poll(b)
    expect(seen).toMatchObject({ conflicts: ['b.txt'], stack: { lacks: [{ branch: a.branch }] } })
    expect(git(repo.path, 'diff', a.head, seen.stack.lacks[0].head), 'what a worker is to merge').toBe('')
    await expect(forge.update(repo, ref(b))).rejects.toThrow('conflicts in b.txt')
  })
}
