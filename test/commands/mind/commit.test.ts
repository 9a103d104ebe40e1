import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { committerEnv } from '../../../src/adapters/environment.js'
import { clone, commit, git, writeFiles } from '../../support/git.js'
import { brief, fileAt, files, merged, mindWithRemote, note, shiftOn, treeOf } from '../../support/mind.js'
import { event, finished, granted, landed, published, recorded, said, seen, working } from '../../support/story.js'

const pull = (root) => git(root, 'pull', '--quiet', '--no-rebase', '--no-edit')
const push = (root) => git(root, 'push', '--quiet')
const read = (root, path) => readFileSync(join(root, path), 'utf8')
const tick = event('tick.ended', { tick: 't', host: 'laptop', action: 'idle', reason: '', spawned: [] })
const reverted = event('merge.reverted', { task: 'a', repo: 'app', commit: 'undo', pullRequest: null })

/** Dies once, between the push and its record. */
function crashOnce(writer) {
  let crashed = false
  return {
    async write(...args) {
      const written = await writer.write(...args)
      if (crashed) return written
      crashed = true
      throw new Error('crash')
    },
  }
}

test('a task goes to active, to complete and back, with the ledger, the digest and its Shadow row', async () => {
  const { root, remote } = mindWithRemote()
  const shift = await shiftOn(root)
  const before = git(root, 'rev-parse', 'HEAD')
  await shift.commit(finished('a'), published('a'), recorded('b'), granted('b', 'b1'))
  expect(treeOf(remote)).toEqual([
    'active/a.md',
    'app.txt',
    'batches/ledgers/slot.jsonl',
    'batches/slot.md',
    'draft/b.md',
  ])

  const result = await shift.commit(landed('a'))
  const { head } = await shift.record()
  expect(result).toEqual({
    outcome: 'committed',
    branch: 'main',
    commit: git(remote, 'rev-parse', 'main'),
    advice: null,
  })
  expect(fileAt(remote, 'complete/2026/11/a.md')).toBe('# A')
  expect(`${fileAt(remote, 'batches/ledgers/slot.jsonl')}\n`).toBe(await shift.journal.log.text(head.seq))
  expect(git(remote, 'log', '-1', '--format=%(trailers)')).toBe(`Ledger-Head: slot ${head.seq} ${head.hash}`)
  expect(await shift.commit(tick)).toEqual({ outcome: 'unchanged', branch: 'main', advice: null })
  expect([git(root, 'rev-parse', 'HEAD'), git(root, 'status', '--porcelain')]).toEqual([before, ''])

  await shift.commit(reverted)
  expect(treeOf(remote).filter((path) => path.endsWith('/a.md'))).toEqual(['active/a.md'])
  expect(fileAt(remote, 'autonomy_log.md').match(/^\| 2026.*/gm)).toEqual([
    expect.stringMatching(/reverted \| watcher \| yes \|$/),
  ])
  expect(fileAt(remote, 'batches/slot.md').match(/^## Digest/gm)).toHaveLength(1)
  expect(await shift.events('mind.committed')).toHaveLength(3)
})

test('with `packet: yes` the page and its figure go to the Mind and the home', async () => {
  const { root, remote } = mindWithRemote()
  const shift = await shiftOn(root, { fields: { packet: true } })
  const session = shift.home.session('slot', 'leases', 'a1')
  await session.create({}, '')
  writeFileSync(join(root, 'plot.png'), Buffer.from('89504e470d0a1a0a', 'hex'))
  await session.keepFigure('plot.png', root)
  await shift.commit(finished('a'), said('a', 'a1', { kind: 'proof', claim: 'c', figure: 'plot.png' }), published('a'))
  expect(fileAt(remote, 'batches/ledgers/slot.html')).toContain('data:image/png;base64,')
  expect(read(shift.home.path, 'slot/digest.html').trimEnd()).toBe(fileAt(remote, 'batches/ledgers/slot.html'))
})

describe('the person can pull afterwards', () => {
  test('a task that they are editing is not moved or complete until they have pushed it', async () => {
    const { root, remote } = mindWithRemote()
    const shift = await shiftOn(root)
    writeFiles(root, { 'draft/a.md': '# A, edited\n' })
    await shift.commit(merged('a'))
    expect(await shift.record()).toMatchObject({
      tasks: [{ task: 'a', path: 'draft/a.md' }],
      problems: [{ task: 'a' }],
    })
    expect(fileAt(remote, 'batches/slot.md')).toContain('draft/a.md has changes of yours')
    expect((await shift.commit()).outcome).toBe('unchanged')
    pull(root)
    git(root, 'commit', '--quiet', '--all', '--message', 'Edit')
    push(root)
    expect((await shift.commit()).outcome).toBe('committed')
    expect(fileAt(remote, 'complete/2026/11/a.md')).toBe('# A, edited')
    expect(fileAt(remote, 'batches/slot.md')).not.toContain('changes of yours')
  })

  test.each(['untracked', 'committed'])('with a task and a brief that are %s and were never pushed', async (how) => {
    const { root, remote } = mindWithRemote({ 'app.txt': 'code\n' })
    ;(how === 'untracked' ? writeFiles : commit)(root, { 'draft/a.md': '# Task a\n', 'batches/slot.md': brief })
    const shift = await shiftOn(root)
    await shift.commit(merged('a'))
    expect(fileAt(remote, 'complete/2026/11/a.md')).toBe('# Task a')
    expect(await shift.record()).toMatchObject({ digest: 'batches/ledgers/slot.md', problems: [] })
    pull(root)
    git(root, 'add', '--all')
    git(root, 'commit', '--quiet', '--allow-empty', '--message', 'Add')
    push(root)
    await shift.commit()
    expect(treeOf(remote).filter((path) => /(a|slot)\.md$/.test(path))).toEqual([
      'batches/slot.md',
      'complete/2026/11/a.md',
    ])
  })

  test('with a new task in a folder that the shift emptied', async () => {
    const { root } = mindWithRemote()
    await (await shiftOn(root)).commit(working('a'), working('b'))
    commit(root, { 'draft/c.md': '# C\n' })
    pull(root)
    expect(read(root, 'draft/c.md')).toBe('# C\n')
  })

  test('with a brief that they edited after the digest went into it', async () => {
    const { root } = mindWithRemote()
    const shift = await shiftOn(root)
    await shift.commit(merged('a'))
    writeFiles(root, { 'batches/slot.md': `${brief}- review-minutes-actual: 12\n` })
    await shift.commit()
    pull(root)
    expect(read(root, 'batches/slot.md')).toBe(`${brief}- review-minutes-actual: 12\n`)
    expect(read(root, 'batches/ledgers/slot.md')).toMatch(/^## Digest/)
  })

  test('or is told what is in the way, when they edit a task that has already moved', async () => {
    const { root } = mindWithRemote()
    const shift = await shiftOn(root)
    await shift.commit(working('a'))
    writeFiles(root, { 'draft/a.md': '# A, edited\n' })
    expect((await shift.commit(note())).advice).toBe('Commit or undo your edits to draft/a.md before you pull.')
  })
})

test('a move keeps bytes that are not UTF-8, and a record keeps its BOM and CRLF', async () => {
  const record = `\ufeff${brief.replaceAll('\n', '\r\n')}`
  const { root, remote } = mindWithRemote({
    ...files,
    'draft/a.md': Buffer.from('# Café\n', 'latin1'),
    'batches/slot.md': record,
  })
  await (await shiftOn(root)).commit(working('a'))
  expect(git(remote, 'rev-parse', 'main:active/a.md')).toBe(git(root, 'rev-parse', 'main:draft/a.md'))
  expect(fileAt(remote, 'batches/slot.md').startsWith(`${record}\r\n## Digest\r\n`)).toBe(true)
})

describe('the cursor', () => {
  test('a commit whose record a crash lost is recorded once, and its draft is filed once', async () => {
    const { root, remote } = mindWithRemote()
    const shift = await shiftOn(root, { wrap: crashOnce })
    await expect(shift.commit(merged('a'), said('a', 'a1', { kind: 'draft', title: 'Idea' }))).rejects.toThrow('crash')
    expect((await shift.commit()).outcome).toBe('unchanged')
    await shift.commit()
    expect((await shift.events('mind.committed')).map(({ data }) => data)).toMatchObject([
      { commit: git(remote, 'rev-parse', 'main'), drafts: [{ draft: 'idea', path: 'draft/proposed/idea.md' }] },
    ])
    await shift.commit(event('draft.decided', { draft: 'idea', approved: true }))
    expect(treeOf(remote).filter((path) => path.includes('idea'))).toEqual(['draft/proposed/idea.md'])
    expect(fileAt(remote, 'draft/proposed/idea.md')).toContain('Status: approved')
  })

  test.each(['shortened', 'rewritten'])('a %s ledger is refused, and the refusal recorded once', async (how) => {
    const { root, remote } = mindWithRemote()
    const shift = await shiftOn(root)
    const { commit: tip } = await shift.commit(note('one'))
    writeFileSync(shift.ledger, await shift.journal.log.text(1))
    const cut = await shiftOn(root, { ledger: shift.ledger })
    const results = [
      await cut.commit(how === 'rewritten' ? [...note('other'), ...note('more')] : []),
      await cut.commit(),
    ]
    expect(results).toEqual(
      Array(2).fill({ outcome: 'failed', reason: expect.stringContaining('shortened or rewritten') }),
    )
    expect(await cut.events('mind.failed')).toHaveLength(1)
    expect(git(remote, 'rev-parse', 'main')).toBe(tip)
  })

  test('only moves forward under concurrent writers', async () => {
    const { root, remote } = mindWithRemote()
    const first = await shiftOn(root)
    const writers = [
      first,
      ...(await Promise.all([root, clone(remote)].map((at) => shiftOn(at, { ledger: first.ledger })))),
    ]
    const results = await Promise.all(writers.map((writer) => writer.commit(note()).then(() => writer.commit(note()))))
    const { anchors } = await first.writer.traces(first.config, 'slot')
    const records = (await first.events('mind.committed')).map(({ data }) => data.head.seq)
    expect(results.map(({ outcome }) => outcome)).not.toContain('failed')
    for (const seqs of [anchors.map(({ seq }) => seq), records])
      expect(seqs).toEqual([...new Set(seqs)].sort((a, b) => a - b))
    expect(fileAt(remote, 'batches/ledgers/slot.jsonl').match(/note\.added/g)).toHaveLength(6)
  })
})

describe("a worker's commit to the Mind's files", () => {
  const workerEdit = (lease) => {
    const { root, remote } = mindWithRemote()
    const other = clone(remote)
    const edit = commit(other, { 'draft/b.md': '# Mine now\n', 'app.txt': 'new\n' }, 'Edit', committerEnv(lease))
    commit(other, { 'app.txt': 'newer\n' }, 'Code only', committerEnv(lease))
    push(other)
    return { root, edit }
  }

  test('is recorded once', async () => {
    const { root, edit } = workerEdit('a1')
    const shift = await shiftOn(root)
    await shift.commit(working('a'))
    await shift.commit(note())
    expect((await shift.events('mind.overwritten')).map(({ data }) => data)).toEqual([
      { commit: edit, lease: 'a1', files: ['draft/b.md'] },
    ])
  })

  test('is no finding once a person has merged it knowingly', async () => {
    const shift = await shiftOn(workerEdit('a1').root)
    await shift.commit(finished('a'), published('a'), seen('a', { mindFiles: ['draft/b.md'] }), landed('a', 'person'))
    expect(await shift.events('mind.overwritten')).toEqual([])
  })
})

test('a file where the Mind needs a folder fails the commit, and is not replaced', async () => {
  const { root, remote } = mindWithRemote({ ...files, active: 'a script\n' })
  const result = await (await shiftOn(root)).commit(working('a'))
  expect(result).toEqual({ outcome: 'failed', reason: expect.stringContaining('needs active as a folder') })
  expect(treeOf(remote)).toContain('active')
  expect(existsSync(join(root, 'active'))).toBe(true)
})
