import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { withHeader } from '../../src/documents/task/edit.js'
import { parseTask } from '../../src/documents/task.js'
import { renderProposedDraft } from '../../src/documents/templates/proposal.js'
import { limits } from '../../src/limits.js'

const parse = (text) => parseTask('draft/bug/rounding.md', text)
const headed = (...lines) => parse(`# Title\n\n${lines.join('\n')}\n`)

const full = `# Totals are off by a cent

Type: Bug
Target: shop
Repos:
- @shop (the API, mostly)
- ledger
Themes: money, tests
Difficulty: small
Epic: billing
Phase: 2
Priority: high
Status: Draft
Autonomy: supervised
Unattended: ready
Blocked-by: tax_tables, shop#41   # merged, I think
Consequence: glance
Witness: \`grep -c ' # ' totals.txt\`  # counts them
Review-minutes: 4
Lane: Local-Dev

Round once, at the end.
`

const meaning = {
  id: 'rounding',
  path: 'draft/bug/rounding.md',
  title: 'Totals are off by a cent',
  type: 'bug',
  target: 'shop',
  repos: ['shop', 'ledger'],
  themes: ['money', 'tests'],
  epic: 'billing',
  phase: 2,
  priority: 'high',
  status: 'draft',
  autonomy: 'supervised',
  unattended: 'ready',
  blockedBy: ['tax_tables', 'shop#41'],
  tier: 'glance',
  witness: "`grep -c ' # ' totals.txt`",
  reviewMinutes: 4,
  lane: 'local-dev',
}

describe('a task means the same', () => {
  test.each(
    Object.entries({
      'as written': full,
      'with CRLF and a BOM': `\ufeff${full.replaceAll('\n', '\r\n')}`,
      'with blank lines': full.replaceAll('\n', '\n\n'),
      'with keys in bold': full.replace(/^([\w-]+:)/gm, '**$1**'),
      'with keys as bullets': full.replace(/^- /gm, '  - ').replace(/^([\w-]+:)/gm, '- $1'),
      'with keys in capitals': full.replace(/^[\w-]+:/gm, (key) => key.toUpperCase().replace('-', ' ')),
      'with repos inline': full.replace(/Repos:\n.*\n.*/, 'Repos: @shop (the API, mostly),\nledger'),
      'with a late header': full.replace('Type:', '> Deferred once.\n\nSome history.\n\nType:'),
      'with a comment inside the header': full.replace('Autonomy:', '# Lane: gpu\nAutonomy:'),
      'with a stray indented line': full.replace('Phase:', '    left over from an edit\nPhase:'),
      'with the prompt right below': full.replace('Local-Dev\n\n', 'Local-Dev\n'),
      'with keys in its prose': `${full}\nStatus: done is what it prints.\nTarget: under a second.\n`,
      'with keys in a fence': `${full}\n\`\`\`\nAutonomy: human-required\nLane: gpu\n\`\`\`\n`,
      'with keys in a section': `${full}\n## Example\n\nConsequence: notify\nBlocked-by: other\n`,
    }),
  )('%s', (_, text) => expect(parse(text)).toEqual({ ...meaning, text }))
})

test('plain prose is a task, and a Status in it is no header', () => {
  expect(parse('Tidy the logs.\n\nStatus: done appears twice in them.\n')).toMatchObject({
    title: 'rounding',
    status: null,
    repos: null,
    priority: 'normal',
    tier: 'judge',
    lane: 'any',
  })
})

test.each([
  [['Repos: none'], { repos: [] }],
  [['Repos:', 'Type: release (patch)'], { repos: null, type: 'release' }],
  [['Priority: medium'], { priority: 'normal' }],
  [['Status: **In-Progress** since May'], { status: expect.stringMatching(/^in progress/) }],
  [
    ['Witness: totals match', '  to the cent', 'for every order'],
    { witness: 'totals match to the cent for every order' },
  ],
  [['Witness: `npm test`', 'Fix the rounding.'], { witness: '`npm test`' }],
  [['Blocked-by: none'], { blockedBy: [] }],
  [['Blocked-by: a#1 and b#2', 'Blocked-by: c'], { blockedBy: ['a#1', 'b#2', 'c'] }],
  [['Autonomy: safe', 'Autonmy: Human required (keys)'], { autonomy: 'human-required' }],
  [['Type: bug', '', 'Some prose.', '', 'Autonomy: human-required'], { autonomy: 'human-required' }],
  [['Unattended: ready', 'Unattended: never'], { unattended: 'never' }],
  [['Status: draft', 'Status: done'], { status: 'done' }],
  [['Type: bug', 'Note: a value that', 'wraps', 'Status: done'], { status: 'done' }],
  [['Repos:', '- a', '', '- round the totals'], { repos: ['a'] }],
  [['Lane: any', 'Lane: gpu'], { lane: 'any and gpu' }],
  [['Witness: `true`', 'Consequence: Notify (docs only)'], { tier: 'notify' }],
])('%j gives %j', (lines, fields) => expect(headed(...lines)).toMatchObject(fields))

test.each([
  ['Consequence: glance'],
  ['Consequence: glance', 'Witness: TBD'],
  ['Consequence: glnce', 'Witness: `true`'],
  ['Consequence: glance?', 'Witness: `true`'],
  ['Consequence: glance (judge if the API moves)', 'Witness: `true`'],
  ['Consequence: glance', 'Consequence: notify', 'Witness: `true`'],
  ['Consequence: glance', 'Witness: `true`', 'Witness: `false`'],
])('an unclear tier is judge: %s, %s', (...lines) => expect(headed(...lines).tier).toBe('judge'))

test('a task past the limit, or one that is no text, is refused', () => {
  expect(() => parse('x'.repeat(limits.taskBytes + 1))).toThrow('draft/bug/rounding.md:1: this is larger than')
  expect(() => parse('#\0 \0T\0')).toThrow('Save it as UTF-8')
})

test.each([
  [
    '# T\n\nType: bug\nStatus: old\n  and wrapped\n\nStatus: prose\n',
    '# T\n\nType: bug\nStatus: new\n\nStatus: prose\n',
  ],
  ['\ufeff# T\r\n\r\nType: bug\r\nBody', '\ufeff# T\r\n\r\nStatus: new\r\nType: bug\r\nBody'],
  ['# T\n\nBody\n', '# T\n\nStatus: new\n\nBody\n'],
  ['Prose\nStatus: a\nStatus: b\n', 'Prose\nStatus: new\nStatus: new\n'],
  ['# T', '# T\n\nStatus: new\n'],
  ['Body', 'Status: new\n\nBody'],
])('withHeader changes one line of %j', (before, after) => {
  expect(withHeader(before, 'Status', 'new')).toBe(after)
  expect(parse(after).status).toBe('new')
})

test('nothing that a worker writes changes the header of its proposal', () => {
  const piece = fc.constantFrom(
    '\n',
    '\r',
    '\n\n',
    '\u2028',
    '\0',
    ' ',
    '```',
    '<!--',
    '-->',
    '# T',
    '- ',
    'x',
    'Status: draft',
    'Unattended: ready',
    'Repos: a',
  )
  const words = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(''))
  const proposal = fc.record({ title: words, text: words, witness: words, consequence: words, lane: words })
  const property = fc.property(proposal, words, (written, origin) => {
    expect(parse(renderProposedDraft(written, origin))).toMatchObject({
      status: 'proposed',
      unattended: null,
      repos: null,
    })
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

test('a proposal keeps what the worker said', () => {
  const proposal = {
    title: 'Cache rates',
    text: 'They are slow.',
    witness: '`npm test`',
    consequence: 'glance',
    lane: 'gpu',
  }
  expect(parse(renderProposedDraft(proposal, 'rounding'))).toMatchObject({
    title: 'Cache rates',
    witness: '`npm test`',
    tier: 'glance',
    lane: 'gpu',
    text: expect.stringContaining('Origin: rounding\n\n## Proposal\n\nThey are slow.'),
  })
})
