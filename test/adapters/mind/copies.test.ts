import { expect, test } from 'vitest'
import { copiesOf } from '../../../src/adapters/mind/copies.js'
import { openMindReader } from '../../../src/adapters/mind/reader.js'
import { parseBrief } from '../../../src/documents/brief/parse.js'
import { addRemote, clone, commit, git, makeRepo } from '../../support/git.js'

test("the branch speaks only through a person's commits that the checkout lacks", async () => {
  const root = makeRepo({ 'draft/a.md': '# A\n', 'draft/b.md': '# B\n' })
  const elsewhere = clone(addRemote(root))
  commit(elsewhere, { 'active/b.md': '# B\n' }, 'Record the shift\n\nLedger-Head: night 1 abc')
  commit(elsewhere, { 'draft/a.md': 'Status: superseded\n' })
  commit(elsewhere, { 'batches/night.md': '- merge-cap: 0\n' })
  git(elsewhere, 'push', '-q')

  const [checkout, branch] = await copiesOf(root, await openMindReader(root, null).config())

  expect(await checkout.read('draft/a.md')).toBe('# A\n')
  expect(branch).toMatchObject({ where: 'on origin/main', touched: ['batches/night.md', 'draft/a.md'] })
  expect(await branch.read('draft/a.md')).toBe('Status: superseded\n')
})

test('no task, brief or configuration reads with a conflict in it, though it may quote one', async () => {
  const conflict = (one, other) => `<<<<<<< HEAD\n${one}\n=======\n${other}\n>>>>>>> theirs\n`
  const header = conflict('Consequence: glance', 'Consequence: judge')
  const tasks = { 'draft/a.md': `# A\n${header}`, 'draft/b.md': `# B\n\n\`\`\`\n${header}\`\`\`\n` }
  const mind = openMindReader(makeRepo({ ...tasks, 'shiftledger.yaml': conflict('lanes: []', '') }), null)
  const why = expect.stringContaining('merge conflict')

  await expect(mind.config()).rejects.toThrow(/:1: .*merge conflict/)
  expect(await mind.catalog({ mind: {} })).toMatchObject({ tasks: [{ id: 'b' }], unreadable: [{ reason: why }] })
  expect(parseBrief(conflict('- merge-cap: 1', ''), {}).errors).toEqual([{ line: 1, message: why }])
})
