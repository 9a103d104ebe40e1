import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { committerEnv } from '../../../src/adapters/environment.js'
import { keptRefs, lastKnownTips } from '../../../src/adapters/mind/branch.js'
import { openMindWriter } from '../../../src/adapters/mind/writer.js'
import { clone, commit, git, makeRepo, writeFiles } from '../../support/git.js'
import { brief, fileAt, files, merged, mindWithRemote, note, shiftOn, treeOf } from '../../support/mind.js'
import { scratch } from '../../support/scratch.js'
import { landed, published, reaped, working } from '../../support/story.js'

const config = { mind: {} }
const push = (root) => git(root, 'push', '--quiet')
const publish = (root, content) => {
  commit(root, content)
  push(root)
}
const read = (root, path) => readFileSync(join(root, path), 'utf8')
const hook = (gitFolder, name, script) => {
  writeFiles(gitFolder, { 'hooks/.keep': '' })
  writeFileSync(join(gitFolder, 'hooks', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 })
}

describe('with a remote', () => {
  test('when someone pushes during the commit, both changes survive', async () => {
    const { root, remote } = mindWithRemote()
    const other = clone(remote)
    let drafts = 0
    const written = await openMindWriter(root).write(config, async () => {
      if (drafts++ === 0) publish(other, { 'draft/c.md': '# C\n' })
      return { message: 'Ours', edits: [{ path: 'active/d.md', text: '# D\n' }] }
    })
    expect([written.outcome, drafts]).toEqual(['committed', 2])
    expect(treeOf(remote)).toEqual(expect.arrayContaining(['draft/c.md', 'active/d.md']))
  })

  test('a protected main keeps the commit; mind.branch then starts from main and follows it', async () => {
    const { root, remote } = mindWithRemote()
    hook(remote, 'update', '[ "$1" != refs/heads/main ] || { echo protected; exit 1; }')
    const shift = await shiftOn(root)
    await shift.commit(merged('a'))
    const failed = await shift.commit()
    expect(failed).toMatchObject({ outcome: 'failed', reason: expect.stringMatching(/protected.*mind: \{ branch/) })
    expect(await shift.events('mind.failed')).toHaveLength(1)
    expect(git(root, 'for-each-ref', '--format=%(objectname)', keptRefs)).toBe(failed.commit)
    expect(await lastKnownTips(root, config)).toEqual(['refs/remotes/origin/HEAD', expect.stringContaining(keptRefs)])

    shift.config.mind.branch = 'records'
    expect(await shift.commit()).toMatchObject({ outcome: 'committed', branch: 'records' })
    expect(await lastKnownTips(root, shift.config)).toEqual(['refs/remotes/origin/records'])
    rmSync(join(remote, 'hooks'), { recursive: true })
    publish(root, { 'draft/c.md': '# C, from main\n' })
    await shift.commit(working('c'))
    expect(fileAt(remote, 'active/c.md', 'records')).toBe('# C, from main')
    expect(treeOf(remote, 'records').filter((path) => path.startsWith('draft/'))).toEqual(['draft/b.md'])
  })

  test('mind.branch goes on after it was squashed into main', async () => {
    const { root, remote } = mindWithRemote()
    const shift = await shiftOn(root, { branch: 'records' })
    await shift.commit(working('a'))
    git(root, 'merge', '--quiet', '--squash', 'origin/records')
    git(root, 'commit', '--quiet', '--message', 'Records')
    await shift.commit(note())
    push(root)
    await shift.commit(merged('b'))
    expect(fileAt(remote, 'batches/slot.md', 'records').match(/^## Digest|^<<<|^<!-- end/gm)).toHaveLength(2)
    expect(treeOf(remote, 'records')).toEqual(expect.arrayContaining(['active/a.md', 'complete/2026/11/b.md']))
  })

  test('main is never merged into a branch that holds code of its own', async () => {
    const { root, remote } = mindWithRemote()
    git(root, 'switch', '--quiet', '--create', 'develop')
    commit(root, { 'app.txt': 'next\n' })
    git(root, 'switch', '--quiet', 'main')
    commit(root, { 'hotfix.txt': 'fix\n' })
    git(root, 'push', '--quiet', 'origin', 'main', 'develop')
    await (await shiftOn(root, { branch: 'develop' })).commit(working('a'))
    expect(treeOf(remote, 'develop').filter((path) => /hotfix|active/.test(path))).toEqual(['active/a.md'])
  })

  test('one that cannot be reached keeps the commit until it is back', async () => {
    const { root, remote } = mindWithRemote()
    const shift = await shiftOn(root)
    expect(await shift.writer.diagnose(config)).toBeUndefined()
    renameSync(remote, `${remote}.away`)
    const failed = await shift.commit(working('a'))
    expect(failed.reason).toMatch(/^origin could not be used.*kept as refs/)
    expect(treeOf(root, failed.commit)).toContain('active/a.md')
    expect(await shift.writer.diagnose(config)).toMatch(/^origin could not be used/)
    renameSync(`${remote}.away`, remote)
    expect((await shift.commit()).outcome).toBe('committed')
    expect(git(root, 'for-each-ref', keptRefs)).toBe('')
  })

  test('the lock that a killed fetch left blocks nothing', async () => {
    const { root, remote } = mindWithRemote()
    const other = clone(remote)
    publish(other, { 'draft/c.md': '# C\n' })
    writeFiles(root, { '.git/refs/remotes/origin/main.lock': '' })
    expect((await (await shiftOn(root)).commit()).outcome).toBe('committed')
  })

  test('an empty one is left for the person to push to', async () => {
    const [root, remote] = [makeRepo(files), scratch()]
    git(remote, 'init', '--quiet', '--bare')
    git(root, 'remote', 'add', 'origin', remote)
    expect((await (await shiftOn(root)).commit(working('a'))).advice).toContain('git push -u origin main')
    expect([git(remote, 'for-each-ref'), read(root, 'active/a.md')]).toEqual(['', '# A\n'])
  })
})

describe('with no remote', () => {
  test('the checkout is fast-forwarded past its edits, also after commits of its own', async () => {
    const root = makeRepo(files)
    hook(join(root, '.git'), 'post-merge', 'touch hooked')
    writeFiles(root, { 'app.txt': 'edited\n', 'staged.txt': 'staged\n' })
    git(root, 'add', 'staged.txt')
    const shift = await shiftOn(root)
    expect(await shift.commit(working('a'))).toMatchObject({ branch: 'shiftledger-mind', advice: null })
    expect(git(root, 'status', '--porcelain')).toBe(' M app.txt\nA  staged.txt')
    commit(root, { 'app.txt': 'committed\n' })
    await shift.commit(working('b'))
    expect([read(root, 'active/b.md'), read(root, 'app.txt')]).toEqual(['# B\n', 'committed\n'])
    expect(git(root, 'log', '--merges', '--oneline')).toBe('')
  })

  test('commits that could not be delivered are all there once they can be', async () => {
    const root = makeRepo(files)
    writeFiles(root, { '.git/index.lock': '' })
    const [first, second] = [await shiftOn(root), await shiftOn(root, { slot: 'two' })]
    expect((await first.commit(merged('a'))).advice).toContain('git merge shiftledger-mind')
    rmSync(join(root, '.git/index.lock'))
    commit(root, { 'batches/slot.md': `${brief}- review-minutes-actual: 9\n`, 'draft/c.md': '# C\n' })
    expect((await second.commit(working('c'))).advice).toBeNull()
    expect(treeOf(root)).toEqual(expect.arrayContaining(['complete/2026/11/a.md', 'active/c.md']))
    expect(read(root, 'batches/slot.md')).toMatch(/actual: 9\n+## Digest/)
  })

  test('what the person amended away does not come back, and an undelivered commit is carried over', async () => {
    const root = makeRepo(files)
    commit(root, { 'mistake.txt': 'oops\n' })
    writeFiles(root, { '.git/index.lock': '' })
    const shift = await shiftOn(root)
    await shift.commit(working('a'))
    rmSync(join(root, '.git/index.lock'))
    git(root, 'reset', '--quiet', '--hard', 'HEAD~')
    commit(root, { 'right.txt': 'fine\n' })
    expect(await shift.commit()).toMatchObject({ outcome: 'unchanged', advice: null })
    expect(git(root, 'log', '--oneline', '--full-history', '--', 'mistake.txt')).toBe('')
    expect(read(root, 'active/a.md')).toBe('# A\n')
  })

  test('a repo with no commit gets its first', async () => {
    const root = scratch()
    git(root, 'init', '--quiet')
    writeFiles(root, files)
    git(root, 'add', 'app.txt')
    const shift = await shiftOn(root)
    await shift.commit(working('a'))
    expect((await shift.commit(note())).advice).toBeNull()
    expect(treeOf(root)).toEqual(['active/a.md', 'batches/ledgers/slot.jsonl', 'batches/ledgers/slot.md'])
    expect(git(root, 'status', '--porcelain', '-uall')).toBe(
      'A  app.txt\n?? batches/slot.md\n?? draft/a.md\n?? draft/b.md',
    )
  })

  test('concurrent writers lose nothing', async () => {
    const root = makeRepo(files)
    const shifts = await Promise.all(['x', 'y', 'z'].map((slot) => shiftOn(root, { slot })))
    const results = await Promise.all(shifts.map((shift) => shift.commit()))
    expect(results.map(({ outcome }) => outcome)).toEqual(Array(3).fill('committed'))
    await shifts[0].commit()
    expect(treeOf(root).filter((path) => path.endsWith('.jsonl'))).toHaveLength(3)
    expect(git(root, 'status', '--porcelain')).toBe('')
  })

  test('a fast-forward that was killed before it moved the branch is finished first', async () => {
    const root = makeRepo(files)
    const shift = await shiftOn(root)
    await shift.commit(working('a'))
    git(root, 'update-ref', 'refs/heads/main', 'main~')
    expect((await shift.commit(reaped('a', 'a1', 'released'), published('a'), landed('a'))).advice).toBeNull()
    expect([git(root, 'status', '--porcelain'), read(root, 'complete/2026/11/a.md')]).toEqual(['', '# A\n'])
  })

  test("the lock that a killed git left on the orchestrator's branch blocks nothing", async () => {
    const root = makeRepo(files)
    writeFiles(root, { '.git/refs/heads/shiftledger-mind.lock': '' })
    expect(await (await shiftOn(root)).commit()).toMatchObject({ outcome: 'committed', advice: null })
  })
})

test('a slot may hold spaces, and neither a quotation nor a worker can anchor it', async () => {
  const root = makeRepo(files)
  const [shift, other] = [await shiftOn(root, { slot: 'late  night' }), await shiftOn(root, { slot: 'late  night 2' })]
  const { commit: made } = await shift.commit()
  await other.commit()
  const trailer = `Ledger-Head: late  night 99 ${'f'.repeat(64)}`
  commit(root, { 'app.txt': 'squashed\n' }, `A worker's summary\n\n${trailer}`)
  commit(root, { 'batches/ledgers/x': '1' }, `Work\n\n${trailer}`, committerEnv('a1'))
  commit(root, { 'batches/ledgers/x': '2' }, `Quote\n\n${trailer}\n\nThe end.`)
  expect((await shift.writer.traces(config, 'late  night')).anchors).toEqual([
    { ...(await shift.record()).head, commit: made },
  ])
})

test.each([
  ['Permission denied (publickey).', 'git-login'],
  ['Connection refused', 'unreachable'],
])('a remote that says "%s" fails the commit as %s', async (words, code) => {
  const { root } = mindWithRemote()
  git(root, 'config', 'remote.origin.receivepack', `echo '${words}' >&2; false`)
  const write = () =>
    openMindWriter(root).write(config, async () => ({ message: 'Ours', edits: [{ path: 'x', text: 'x' }] }))
  expect(await write()).toMatchObject({ outcome: 'rejected', code })
  git(root, 'config', 'remote.origin.uploadpack', `echo '${words}' >&2; false`)
  expect(await write()).toMatchObject({ outcome: 'rejected', code })
})
