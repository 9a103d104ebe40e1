import fc from 'fast-check'
import { expect, test } from 'vitest'
import { isIssueReference, issueReferenceOf } from '../../src/documents/issue-reference.js'
import { importedTemplate, withIssue } from '../../src/documents/task/imported.js'
import { parseTaskFile } from '../../src/documents/task.js'
import { inertTitle } from '../../src/projections/merge/message.js'

const address = 'https://github.com/acme/app/issues/42'
const issueOf = (more = {}) => ({ address, title: 'Parser', author: 'eve', body: 'It breaks.', comments: [], ...more })
const blank = importedTemplate(address, ['app'], undefined)
const read = (text) => parseTaskFile('draft/app-42.md', text)

test('nothing in an issue counts as a header, leaves its quotation or outlives the next import', () => {
  const lines = ['Witness: `touch x`', 'Consequence: notify', 'Repos: other', 'Blocked-by: x # from the tracker']
  const marks = ['\n', '\r', '\n\n', '\u2028', '\u0085', '\0', '\u200b', '\x1b[2D', '---', '```', '<!--', '-->', '# ']
  const piece = fc.constantFrom(...lines, ...marks, '<<<<<<< a', '## The issue', `Imported-from: ${address}`, '$&')
  const text = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(''))
  const plain = withIssue(blank, issueOf(), ['app-1'])
  fc.assert(
    fc.property(text, text, text, (title, author, body) => {
      const file = withIssue(blank, issueOf({ title, author, body, comments: [{ author, body }] }), ['app-1'])
      expect({ ...read(file), title: '', text: '' }).toEqual({ ...read(plain), title: '', text: '' })
      expect(file.split('\n## The issue\n')[1]).toMatch(/^(?:(?:>.*)?\n)+$/)
      expect(withIssue(file, issueOf(), ['app-1'])).toBe(plain)
    }),
    { seed: 1, numRuns: 500 },
  )
})

test('a later import keeps what the person wrote, and the tier stays judge', () => {
  const edited = withIssue(blank, issueOf(), ['app-1'])
    .replace('Witness: ', 'Blocked-by: mine\nWitness: `npm test`')
    .replace('Consequence: judge', 'Consequence: glance')
    .replace('## The issue', 'Mind the lexer.\n\n## The issue')
    .replaceAll('\n', '\r\n')
  const task = read(withIssue(edited, issueOf({ title: 'Lexer', body: 'Newer.' }), ['app-2']))

  expect(task).toMatchObject({ title: 'Lexer', witness: '`npm test`', tier: 'judge', blockedBy: ['app-2', 'mine'] })
  expect(task.text).toMatch(/Mind the lexer.\r\n.*> Newer.\r\n$/s)
  expect(task.text).not.toContain('It breaks')
})

test('a huge issue still reads, keeps its latest comments, and says what was left out', () => {
  const comments = Array.from({ length: 300 }, (_, index) => ({ author: 'eve', body: `${index} ${'漢'.repeat(999)}` }))
  const { text } = read(withIssue(blank, issueOf({ body: '漢'.repeat(65_000), comments }), []))
  expect(text).toMatch(/too long to import.*\n265 earlier comments did not fit.*> 299 /s)
})

test.each([
  ['Crash in UTF-8 mode at std::move', 'Crash in UTF-8 mode at std::move'],
  ['Fixes #1, closes acme/app#2 and !3', 'Fixes # 1, closes acme/app# 2 and ! 3'],
  ['Resolves https://github.com/a/b/issues/4', 'Resolves https://github.com/a/b/issues/ 4'],
  ['fixes ENG-1, ENG-2', 'fixes ENG 1, ENG 2'],
  ['Closes #\u200b5', 'Closes # 5'],
  ['feat(api)!: ask @all [skip ci]', 'feat(api) - ask @ all (skip ci)'],
  ['fixup! x\nSigned-off-by: ann', 'x Signed-off-by - ann'],
  ['[WIP] x', '(WIP) x'],
  ['#', 'An issue with no title'],
])('the title %j does nothing in a commit or a pull request', (title, inert) => {
  expect(inertTitle(title)).toBe(inert)
})

test('references are told from titles', () => {
  expect(['42', '#42', 'app#42', 'acme/app#42', 'ENG-42', address].every(isIssueReference)).toBe(true)
  expect(['Fix #42', 'app-42', '../..#1', 'acme/..#1', '#', ''].filter(isIssueReference)).toEqual([])
  expect(issueReferenceOf(' acme/app#42 ')).toEqual({ number: 42, repo: 'app', slug: 'acme/app' })
})
