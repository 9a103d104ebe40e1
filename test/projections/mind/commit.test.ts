import { describe, expect, test } from 'vitest'
import { withDigest } from '../../../src/documents/brief/digest-section.js'
import { withHeader } from '../../../src/documents/task/edit.js'
import { parseTask } from '../../../src/documents/task.js'
import { renderProposedDraft } from '../../../src/documents/templates/proposal.js'
import { planCommit } from '../../../src/projections/mind/commit.js'
import { merged } from '../../support/mind.js'
import { event, eventsOf, given, landed, opened, said, start, working } from '../../support/story.js'

const formats = { parseTask, renderProposedDraft, withDigest, withHeader }

/** A Mind in memory, to which a shift commits again and again. */
function mindOf(content = {}, unpublished = []) {
  const files = new Map(Object.entries(content))
  const story = [opened()]
  let cursor = 0
  async function commit(...parts) {
    story.push(...parts)
    const read = async (path) => files.get(path)
    const view = { paths: [...files.keys()], read, pulled: read, unpublished: new Set(unpublished) }
    const plan = await planCommit(given(...story), view, cursor, formats)
    if (!plan.due) return undefined
    for (const { path, text } of plan.edits) text === null ? files.delete(path) : files.set(path, text)
    cursor = plan.contents.head.seq
    story.push(event('mind.committed', { ...plan.contents, commit: 'c', branch: 'main', advice: null }))
    return plan.contents
  }
  const under = (pattern) => [...files.keys()].filter((path) => pattern.test(path)).sort()
  return { files, commit, under }
}

const note = event('note.added', { text: 'news' })

describe('tasks', () => {
  test('a file that was moved since is left where it is', async () => {
    const mind = mindOf({ 'draft/a.md': '# A\n' })
    await mind.commit(merged('a'))
    mind.files.delete('complete/2026/11/a.md')
    mind.files.set('draft/a.md', '# A, reopened\n')
    await mind.commit(note)
    expect(mind.under(/\/a\.md/)).toEqual(['draft/a.md'])
  })

  test("an older shift's first commit does not undo a later shift's, but its later merge counts", async () => {
    const tomorrow = merged('a').map((each) => ({ ...each, at: start + 86_400_000 }))
    const copy = eventsOf(tomorrow).map((each) => `${JSON.stringify(each)}\n`)
    const done = mindOf({ 'complete/2026/11/a.md': '# A\n', 'batches/ledgers/slot2.jsonl': copy.join('') })
    await done.commit(working('a'))
    expect(done.under(/\/a\.md/)).toEqual(['complete/2026/11/a.md'])

    const resumed = mindOf({ 'active/a.md': '# A\n', 'batches/ledgers/slot2.jsonl': copy.slice(0, 4).join('') })
    await resumed.commit(merged('a').slice(0, -1), { ...landed('a', 'person')[0], at: Date.parse('2026-12-01') })
    expect(resumed.under(/\/a\.md/)).toEqual(['complete/2026/12/a.md'])
  })

  test('one whose Shadow row cannot be written is not complete', async () => {
    const mind = mindOf({ 'draft/a.md': '# A\n' }, ['autonomy_log.md'])
    expect(await mind.commit(merged('a'))).toMatchObject({
      tasks: [{ task: 'a', path: 'active/a.md' }],
      problems: [{ task: 'a', reason: expect.stringContaining('autonomy_log.md has changes'), shadowRow: true }],
    })
    expect(await mind.commit()).toBeUndefined()
  })
})

describe('the Shadow window', () => {
  test('has one row a merge, and keeps all that a person wrote', async () => {
    const mind = mindOf({ 'autonomy_log.md': '# Log\r\n\r\nMy notes.\r\n' })
    await mind.commit(merged('a|b'))
    const annotated = `${mind.files.get('autonomy_log.md').replace('no Heart', 'no Heart, fine')}\r\n## Later\r\n`
    mind.files.set('autonomy_log.md', annotated)
    await mind.commit(merged('c'), event('task.reviewed', { task: 'a|b', action: 'kept' }))
    expect(mind.files.get('autonomy_log.md').split('\r\n')).toEqual([
      ...['# Log', '', 'My notes.', '', '## Shadow window', ''],
      '| Date | Task and PR | Brief | Gates | Human action | Merge actor | Read by human |',
      '| - | - | - | - | - | - | - |',
      '| 2026-11-04 | `a\\|b` as `a\\|b-merge`, no PR in `app` | `slot` | tier glance; witness passed on `a\\|b-head`; checks green; no Heart, fine | kept | watcher | yes |',
      '| 2026-11-04 | `c` as `c-merge`, no PR in `app` | `slot` | tier glance; witness passed on `c-head`; checks green; no Heart | none | watcher | no |',
      ...['', '## Later', ''],
    ])
  })

  test("has no row for a person's merge", async () => {
    const mind = mindOf()
    await mind.commit(merged('a').slice(0, -1), landed('a', 'person'))
    expect(mind.under(/autonomy/)).toEqual([])
  })
})

describe('drafts', () => {
  const proposed = [...working('a'), ...said('a', 'a1', { kind: 'draft', title: 'Idea' })]
  const decided = (approved) => event('draft.decided', { draft: 'idea', approved })
  const headerOf = (mind, path) =>
    (({ status, unattended }) => [status, unattended])(parseTask(path, mind.files.get(path)))

  test('take no id that a task has, pushed or not, and follow each decision', async () => {
    const mind = mindOf({ 'complete/2025/01/Idea.md': '# Old\n' }, ['draft/bug/idea_2.md'])
    const path = 'draft/proposed/idea_3.md'
    expect((await mind.commit(proposed)).drafts).toEqual([{ draft: 'idea', path }])
    expect(headerOf(mind, path)).toEqual(['proposed', null])
    await mind.commit(decided(true))
    expect(headerOf(mind, path)).toEqual(['approved', 'ready'])
    await mind.commit(decided(false))
    expect(headerOf(mind, path)).toEqual(['rejected', 'never'])
    expect(mind.under(/proposed/)).toEqual([path])
  })

  test('are not filed once rejected, by this shift or an earlier one, or once deleted', async () => {
    const [early, again, deleted] = [mindOf(), mindOf({ 'draft/idea.md': '# Idea\nStatus: rejected\n' }), mindOf()]
    await early.commit(proposed, decided(false))
    expect((await again.commit(proposed)).problems).toEqual([
      { task: 'idea', reason: expect.stringContaining('rejected') },
    ])
    await deleted.commit(proposed)
    deleted.files.delete('draft/proposed/idea.md')
    await deleted.commit(note)
    expect([early, again, deleted].flatMap((mind) => mind.under(/proposed/))).toEqual([])
  })
})
