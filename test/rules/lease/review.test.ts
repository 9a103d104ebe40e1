import { expect, test } from 'vitest'
import { parseWorkerLine } from '../../../src/documents/worker-line.js'
import { limits } from '../../../src/limits.js'
import { currentEvidence, currentWitness } from '../../../src/projections/evidence/lookups.js'
import { capsOf } from '../../../src/projections/shift/counters.js'
import { recordLines } from '../../../src/rules/lease/outbox.js'
import { reap } from '../../../src/rules/lease/reap.js'
import {
  exited,
  finished,
  given,
  granted,
  host,
  opened,
  published,
  spawned,
  start,
  timing,
} from '../../support/story.js'

const reviewer = { role: 'check', gathers: 'review', cause: 'close-out', heads: [{ repo: 'app', head: 'a-head' }] }
const done = { kind: 'done' }
const finding = { kind: 'finding', text: 'it tests\nfor 42', path: 'a.js', line: 3 }

/** The shift once a session has sent these lines and ended, and the events of its lines. */
function after(lines, { exit = {}, grant = reviewer } = {}) {
  const story = [opened({ tasks: ['a'] }), finished('a'), published('a'), granted('a', 'r', grant), spawned('a', 'r')]
  const parsed = lines.map((line, offset) => ({
    offset,
    end: offset + 1,
    excerpt: '',
    ...parseWorkerLine(JSON.stringify(line)),
  }))
  const before = given(...story)
  const events = recordLines(before, before.leases.get('r'), parsed)
  story.push(events, exited('a', 'r', exit))
  const shift = given(...story, reap(given(...story), host, start + timing.grace))
  const task = shift.tasks.get('a')
  return { shift, task, events, review: currentEvidence(task, 'review') }
}

test('findings are an objection, one a line', () => {
  const others = [
    { kind: 'finding', text: 'unasked for', path: 'b.js' },
    { kind: 'witness', passed: false, output: 'no docs' },
  ]
  expect(after([finding, ...others, done]).review).toMatchObject({
    passed: false,
    output: 'a.js:3: it tests for 42\nb.js: unasked for\nno docs',
    findings: [
      { path: 'a.js', line: 3, text: finding.text },
      { path: 'b.js', line: null, text: 'unasked for' },
      { path: null, line: null, text: 'no docs' },
    ],
  })
})

test.each([
  ['`done` alone', true, [done], {}],
  ['a witness line that passes', true, [{ kind: 'witness', passed: true }], {}],
  ['a pass after a finding', false, [finding, { kind: 'witness', passed: true }], {}],
  ['a finding after `done`', false, [done, finding], {}],
  ['an objection with no reason', false, [{ kind: 'witness', passed: false }], {}],
  ['a finding before a crash', false, [finding], { code: 1 }],
  ['a silent exit', undefined, [], {}],
  ['a timeout', undefined, [{ kind: 'note', text: 'fine so far' }], { code: null, ending: 'timeout' }],
  ['`done` after a finding that could not be read', undefined, [{ ...finding, line: '3-5' }, done], {}],
])('%s gives the verdict %s', (_case, passed, lines, exit) => {
  const { review, task, shift } = after(lines, { exit })
  expect(shift.leases.get('r').end).not.toBeNull()
  expect(review?.passed).toBe(passed)
  expect(currentWitness(task)).toBeUndefined()
})

test('the list of findings is bounded, and every line is still recorded', () => {
  const { review, events } = after(Array(limits.findings + 1).fill(finding))
  expect([review.findings.length, events.length]).toEqual([limits.findings, limits.findings + 1])
})

test.each(['decision', 'question', 'proof'])('a reviewer may not send a %s', (kind) => {
  expect(after([{ kind, text: 'x' }]).events).toMatchObject([
    { type: 'worker.rejected', data: { reason: `a review lease may not send a ${kind} line` } },
  ])
})

test.each([{ role: 'work' }, { role: 'witness' }, { role: 'check' }, { role: 'check', gathers: 'controls' }])(
  'a lease of %o may not send a finding',
  (grant) => expect(after([finding], { grant }).events).toMatchObject([{ type: 'worker.rejected' }]),
)

test('a review counts as a session, and its tokens count', () => {
  const { sessions, tokens } = capsOf(after([{ kind: 'usage', tokens: 700 }, done]).shift)
  expect([sessions.used, tokens.used]).toEqual([2, 700])
})
