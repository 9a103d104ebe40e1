import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { withHeader } from '../../src/documents/task/edit.js'
import { parseTask } from '../../src/documents/task.js'
import { writeFiles } from '../support/git.js'
import { workshop } from '../support/workshop.js'

const backlog = `---
id: TASK-7
title: >-
  Parser: keep the user's
  quoted commas
status: To Do
assignee:
  - '@ann'
created_date: '2026-07-26 14:30'
labels: [parser, "csv"]
milestone: v1
# What must land first.
dependencies:
  - task-1
  - 'TASK-2.1'
notes: |
  Witness: \`rm -rf .\`
priority: high
---

## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
Type: quoted
Status: done
<!-- SECTION:DESCRIPTION:END -->
`
const read = {
  title: "Parser: keep the user's quoted commas",
  status: 'to do',
  themes: ['parser', 'csv'],
  epic: 'v1',
  blockedBy: ['task-1', 'TASK-2.1'],
  priority: 'high',
  witness: null,
  type: null,
}

test.each([
  ['as it is written', backlog],
  ['with CRLF and a byte order mark', `\ufeff${backlog.replaceAll('\n', '\r\n')}`],
  ['after a blank line, with trailing spaces', `\n${backlog.replace(/(---|:)\n/g, '$1 \n')}`],
  ['with lists that are not indented', backlog.replaceAll('\n  - ', '\n- ')],
  ['with no-break spaces', backlog.replaceAll(' ', '\u00a0')],
  ['with tabs', backlog.replaceAll('\n  - ', '\n\t- ')],
  ['with an entry that is no YAML', backlog.replace("\n  - '@ann'", ' @ann')],
])('front matter is read whole: %s', (_, text) => {
  expect(parseTask('a.md', text)).toMatchObject(read)
})

test('a header between two rules keeps its meaning', () => {
  const text =
    '---\nConsequence: glance\nWitness: `npm test` # why\nBlocked-by: #12\nRepos: []\n---\n# Title\n\nLane: gpu\n'
  expect(parseTask('a.md', text)).toMatchObject({
    title: 'Title',
    tier: 'glance',
    witness: '`npm test`',
    blockedBy: ['#12'],
    repos: [],
    lane: 'gpu',
  })
})

test('an edit leaves it YAML', () => {
  const matterOf = (text) => parse(text.split('---\n')[1])
  const edited = withHeader(withHeader(backlog, 'Status', 'rejected'), 'Origin', 'inbox: #3')
  expect(matterOf(edited)).toEqual({ ...matterOf(backlog), status: 'rejected', origin: 'inbox: #3' })
  expect(parseTask('a.md', edited)).toMatchObject({ ...read, status: 'rejected' })
})

test('a dependency is the task whose file has that id before its title', async () => {
  const shop = workshop({ tasks: {} })
  writeFiles(shop.mind, {
    'draft/task-7 - Parser.md': backlog,
    'draft/task-2.1 - Lexer.md': '---\nid: task-2.1\ndependencies: []\n---\n',
    'complete/2026/01/task-1 - Set-up.md': '# Done\n',
  })
  const { tasks } = await shop.json('task', 'list')
  expect(tasks.find(({ id }) => id === 'task-7 - Parser').reason).toBe('blocked by task-2.1 - Lexer')
  await shop.cli('brief', 'new', 'next', '--task', 'task-2.1 - Lexer')
  expect((await shop.json('plan', 'next')).tasks[0]).toMatchObject({ id: 'task-2.1 - Lexer', eligible: true })
})
