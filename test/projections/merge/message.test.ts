import { expect, test } from 'vitest'
import { commitMessageOf, templateProblem } from '../../../src/projections/merge/message.js'

const work = (summary, type = 'bug') => ({ document: { id: 'sum', title: 'Sum an empty list', type }, summary })

test('a message is the title, then the summary in lines of 72 columns', () => {
  const line = Array(12).fill('words').join(' ')
  expect(commitMessageOf(work(`${line} ${line}`))).toEqual({ title: 'Sum an empty list', body: `${line}\n${line}` })
  expect(commitMessageOf(work(null)).body).toBe('')
})

test.each([
  ['Fixes #12, acme/app#3 and GH-4', 'Fixes # 12, acme/app# 3 and GH- 4'],
  ['Closes https://example.com/a/b/issues/7', 'Closes https://example.com/a/b/issues/ 7'],
  ['Ask @ana, or ana@example.com', 'Ask @ ana, or ana@example.com'],
  ['This reverts commit abcdef1.', 'This reverts the commit abcdef1.'],
  ['Done.\n\nLedger-Head: night 1 abc\nSigned-off-by:Ana', 'Done.\n\nLedger-Head - night 1 abc\nSigned-off-by - Ana'],
  [`${'x'.repeat(70)} Ledger-Head: night`, `${'x'.repeat(70)}\nLedger-Head - night`],
  ['BREAKING CHANGE: all [skip ci]', 'BREAKING CHANGE - all (skip ci)'],
  ['{{task}} $& \u001b[2J', '{{task}} $& \ufffd[2J'],
])('a summary stays text: %j', (summary, body) => {
  expect(commitMessageOf(work(summary)).body).toBe(body)
})

test.each([
  ['bug', 'fix'],
  ['feature', 'feat'],
  ['docs', 'docs'],
  [null, 'chore'],
])('a template gives the type %s as %s', (type, conventional) => {
  const template = '{{conventional_type}}: {{lower_title}}\n\n{{summary}}\n\nTask: {{task}}\n'
  expect(templateProblem(template)).toBeUndefined()
  expect(commitMessageOf(work(null, type), template)).toEqual({
    title: `${conventional}: sum an empty list`,
    body: 'Task: sum',
  })
})

test.each([
  ['{{titel}}', 'has {{titel}}'],
  ['fix: {title}', 'has {title}'],
  ['{{title}} {{constructor}}', 'has {{constructor}}'],
  ['{{title}} {{summary}}', 'first line'],
  ['', 'first line'],
])('the template %j is refused', (template, problem) => {
  expect(templateProblem(template)).toContain(problem)
})
