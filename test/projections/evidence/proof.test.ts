import { expect, test } from 'vitest'
import { agendaOf } from '../../../src/projections/digest/agenda.js'
import { findingsOf } from '../../../src/projections/digest/findings.js'
import { proofMarkdownOf } from '../../../src/projections/digest/proof-markdown.js'
import { hunkLinesIn } from '../../../src/projections/evidence/hunk-lines.js'
import { proofDataOf, proofOf } from '../../../src/projections/evidence/proof.js'
import { explainTask } from '../../../src/projections/explain/explain.js'
import * as story from '../../support/story.js'

const { controlled, event, finished, found, gathering, inspected, judged, mergeable, ran, reaped } = story
const open = story.openedForEvidence({ tasks: ['a'] })
const shiftOf = (...parts) => story.given(open, ...parts)
const proof = (...parts) => proofDataOf(shiftOf(...parts), 'a').proof
const packetOf = (shift, attachments?) => proofMarkdownOf(shift, shift.tasks.get('a'), attachments)
const held = (code) => event('merge.refused', { task: 'a', code, reason: 'why', waiting: false })
const witnessed = [...mergeable('a'), ...inspected('a')]
const both = [...mergeable('a'), ...inspected('a', { oldTests: ['test/a.js'], controls: ['old-tests', 'old-code'] })]

function undone(total, unvouched, unreached = []) {
  const hunks = { total, unvouched, unreached, counts: { unvouched: unvouched.length, unreached: unreached.length } }
  return [
    ...gathering('a', 'hunks', { lease: 'h' }),
    ...found('a', 'h', 'hunks', null, { hunks }),
    ...reaped('a', 'h', 'released'),
  ]
}

const oneOfFour = undone(4, [{ path: 'src/a.js', line: 3, lines: 2 }])
const diff = `diff --git a/src/a.js b/src/a.js
--- a/src/a.js
+++ b/src/a.js
@@ -1,5 +1,5 @@
-tested
+tested too
 same
-old
+new
+\`\`\` # newer
 same
-gone
`

test.each([
  [
    'fails on main (2 tests), passes here; the old tests pass; 1 of 4 hunks is untested',
    [
      both,
      judged('a', 'witness', true, undefined, { lease: 'w2', ...ran(3) }),
      controlled('a', { 'old-tests': true, 'old-code': false }, { tests: ran(1, 2).tests }),
      oneOfFour,
    ],
  ],
  [
    'witness passed, but passes on main too; the old tests fail; hunks not tried',
    [both, controlled('a', { 'old-tests': false, 'old-code': true })],
  ],
  [
    'witness passed, no answer on main; the old tests gave no answer; hunks not tried',
    [both, controlled('a', { 'old-tests': null, 'old-code': null })],
  ],
  ['witness passed, not run on main; the old tests were not run; hunks not tried', [both]],
  [
    'fails on main, passes here; all 3 hunks are tested; the reviewer objects',
    [witnessed, controlled('a'), undone(3, []), judged('a', 'review', false)],
  ],
  [
    'fails on main, passes here; 1 of 2 hunks was not reached',
    [witnessed, controlled('a'), undone(2, [], [{ path: 'b', line: 1 }])],
  ],
  [
    'witness passed, not run on main; hunks not tried; its witness is flaky',
    [
      witnessed,
      judged('a', 'witness', false, undefined, { lease: 'w2' }),
      judged('a', 'witness', true, undefined, { lease: 'w3' }),
    ],
  ],
])('%s', (summary, parts) => {
  expect(proof(...parts).summary).toBe(`${summary}; checks green`)
})

test('a pass with fewer tests than ran on the old code is not shown as sound', () => {
  const fewer = proof(witnessed, controlled('a', undefined, ran(1, 2)))
  expect(fewer.summary).toContain('passes here; its test counts contradict that pass')
})

test('what was not run says why', () => {
  const failed = proof(witnessed, judged('a', 'witness', false, undefined, { lease: 'w2' }))
  expect(failed.facts.map(({ detail }) => detail)).toEqual([
    'not run, as its witness failed',
    'not tried, as its witness failed',
  ])
})

test('nothing is claimed for a head that has moved, or under the first policy', () => {
  const moved = shiftOf(
    witnessed,
    controlled('a'),
    oneOfFour,
    event('branch.updated', { task: 'a', repo: 'app', head: 'b' }),
  )
  const old = story.given(story.opened({ tasks: ['a'] }), mergeable('a'))
  expect(proofDataOf(moved, 'a')).toMatchObject({
    unvouched: [],
    proof: { summary: 'not witnessed; hunks not tried; no checks ran' },
  })
  expect(proofOf(old, old.tasks.get('a'))).toMatchObject({ summary: 'witness passed; checks green', facts: [] })
})

test('a packet leads with the lines, the old tests and the guarded files, all as text', () => {
  const files = inspected('a', { oldTests: ['test/`<b>.js'], guarded: [{ path: 'Makefile', why: 'a *build* file' }] })
  const shift = shiftOf(mergeable('a'), files, controlled('a'), oneOfFour)
  expect(proofDataOf(shift, 'a').unvouched).toEqual([{ path: 'src/a.js', line: 3 }])
  expect(packetOf(shift, { diffs: [{ diff }] })).toContain(
    [
      '**Read these 2 lines, which no test vouches for**',
      '- `src/a.js:3` (2 lines)\n  ````text\n  -old\n  +new\n  +``` # newer\n  ````',
      '**It changes old tests**',
      '- `` test/`<b>.js ``',
      '**It changes guarded files**',
      '- `Makefile`: a \\*build\\* file',
      '**Proof:** fails on main, passes here, with guarded files changed; the old tests were not run; 1 of 4 hunks is untested; checks green.',
      '**Checked independently**',
    ].join('\n\n'),
  )
})

test('a removal’s lines are found where they stood, and a binary file has none', () => {
  const linesOf = hunkLinesIn([{ diff }])
  expect(linesOf({ path: 'src/a.js', line: 6, lines: 1 })).toEqual(['-gone'])
  expect(linesOf({ path: 'a.png', line: 1, lines: 0 })).toEqual([])
})

test('a crash is shown by its error, however much was printed after it', () => {
  const output = `TypeError: x is not a function\n    at main (/app/run.js:3:9)\n\n${'shutting down\n'.repeat(40)}`
  const shift = shiftOf(story.working('a'), story.exited('a', 'a1', { code: 1, output }), reaped('a', 'a1', 'dead'))
  expect(packetOf(shift)).toContain('TypeError: x is not a function')
  expect(findingsOf(shift)[0].text).toContain('TypeError: x is not a function')
})

test.each([
  ['guarded-files', 'show'],
  ['tests-changed', 'show'],
  ['flaky', 'recheck'],
  ['control-unknown', 'recheck'],
  ['proves-nothing', 'retry'],
  ['reviewer-objects', 'retry'],
])('after %s comes %s', (code, verb) => {
  expect(agendaOf(shiftOf(witnessed, held(code)))[0].command).toBe(`shiftledger ${verb} a --shift slot`)
})

test('a task that changed nothing is the person’s to keep', () => {
  const unproven = [...finished('a'), event('work.sealed', { task: 'a', heads: [], changes: [] }), held('unproven')]
  expect(agendaOf(shiftOf(unproven))).toMatchObject([{ command: 'shiftledger keep a --shift slot' }])
  expect(agendaOf(shiftOf(unproven, event('task.reviewed', { task: 'a', action: 'kept' })))).toMatchObject([
    { next: 'done', what: 'kept by a person, with nothing to merge; not witnessed' },
  ])
})

test('`explain` names the controls’ lease, and cites the evidence behind a hold', () => {
  const { steps } = explainTask(
    story.eventsOf(open, witnessed, controlled('a', { 'old-code': true }), held('proves-nothing')),
    'a',
  )
  const control = steps.find(({ text }) => text === 'Its witness on the old code passed')
  expect(steps.map(({ text }) => text)).toContain('Given to the controls')
  expect(steps.at(-1).text).toBe(`Not merged (see #${control.seq}): why`)
})
