// tests safeguards: evidence
import { describe, expect, test } from 'vitest'
import { isComplete } from '../../../src/projections/shift/task-status.js'
import { refuseMerge } from '../../../src/rules/merge/guards.js'
import { movesOf } from '../../../src/rules/merge/moves.js'
import {
  controlled,
  event,
  finished,
  given,
  host,
  inspected,
  judged,
  opened,
  ran,
  said,
  seen,
  start,
  timing,
} from '../../support/story.js'
import { again, brief, fix, nextMove, open, proven, repaired, witnessed } from './stories.js'

function refusalAfter(...story) {
  const shift = given(...story, seen('a'))
  const task = shift.tasks.get('a')
  return refuseMerge(shift, task, task.result.changes[0], host, start)
}

const guarded = { guarded: [{ path: 'Makefile', why: 'a build file' }] }
const weakened = { oldTests: ['a.test.js'], weakened: ['a.test.js'], controls: ['old-tests', 'old-code'] }
const oldTests = (passed) => ({ 'old-tests': passed, 'old-code': false })
const reviewed = open({ reviewer: true })
const counted = (tests) => [...witnessed(), ...controlled('a', undefined, ran(2, 1)), ...again('witness', true, tests)]

describe('the ladder', () => {
  test.each([
    ['a fix whose witness fails without it', proven()],
    ['a reformatted test that still passes as it was', proven(weakened, oldTests(true))],
    [
      'a changed test that a whole suite ran as it was',
      proven({ ...weakened, hasCheck: false, witnessScope: 'suite' }, oldTests(true)),
    ],
    ['a refactor whose witness passes without it', proven({}, { 'old-code': true }, { type: 'refactor' })],
    ['a refactor whose old code gave no answer', proven({}, { 'old-code': null }, { type: 'refactor' })],
    ['as many tests as the old code ran', counted(ran(3))],
  ])('lets through %s', (_name, story) => {
    expect(refusalAfter(open(), story)).toBeUndefined()
  })

  test.each([
    ['guarded-files', 'guarded file Makefile (a build file)', proven(guarded)],
    ['guarded-files', 'Makefile', proven(guarded, { 'old-code': true })],
    ['tests-changed', 'it changes a.test.js, and the old tests fail', proven(weakened, oldTests(false))],
    ['tests-changed', 'without its new test files', proven({ newTests: 1 }, oldTests(false))],
    ['tests-changed', 'no `check` runs the old tests', proven({ ...weakened, hasCheck: false }, oldTests(true))],
    [
      'tests-changed',
      'its witness needs the new tests',
      proven({ ...weakened, witnessScope: 'new-tests' }, oldTests(true)),
    ],
    ['tests-changed', 'a.test.js, and no command runs', proven({ oldTests: ['a.test.js'], hasCheck: false })],
    ['tests-changed', 'conftest.py, and no command runs', proven({ newSetup: ['conftest.py'], hasCheck: false })],
    ['tests-changed', '2 tests run, and 3 on the old code', counted(ran(2, 0, 1))],
    ['flaky', 'its witness failed, then passed', [...proven(), ...again('witness', false), ...again('witness')]],
    ['flaky', 'its check failed, then passed', [...proven(), ...again('check', false), ...again('check')]],
    ['control-unknown', 'old-tests control gave no answer', proven(weakened, oldTests(null))],
    ['control-unknown', 'old-code control gave no answer', proven({}, { 'old-code': null })],
    ['proves-nothing', 'passes on main too', proven({}, { 'old-code': true })],
    ['proves-nothing', 'without its code', proven({}, { 'old-code': true }, { type: 'feature' })],
    ['reviewer-objects', 'objects: not ok', [...proven(), ...judged('a', 'review', false)]],
    ['controls-pending', 'have not run', [...fix(), ...judged('a', 'witness')]],
    ['controls-pending', 'have not run', proven(weakened)],
    ['controls-pending', 'latest commit', [...witnessed(), ...controlled('a', undefined, { head: 'old' })]],
  ])('holds as %s: %s', (code, words, story) => {
    expect(refusalAfter(open(), story)).toEqual({ code, reason: expect.stringContaining(words) })
  })

  test.each([
    ['witness', 'witness-failed'],
    ['review', 'reviewer-objects'],
  ])('gives a failed %s no second chance after a repair that changed nothing, unless the person does', (kind, code) => {
    const failed = [...proven(), ...again(kind, false), ...repaired(code)]
    const passes = () => [...again('witness'), ...controlled('a'), ...again('review')]
    const retried = [event('task.retried', { task: 'a', text: null }), ...repaired()]
    expect(refusalAfter(reviewed, failed, passes()).code).toBe('flaky')
    expect(refusalAfter(reviewed, failed, retried, passes())).toBeUndefined()
  })

  test.each([
    ['an empty commit', 'same', 'hold flaky'],
    ['other files', 'other', 'merge'],
  ])('after a repair that commits %s, and an update from the base', (_name, tree, move) => {
    const updated = { ...event('branch.updated', { task: 'a', repo: 'app', head: 'new' }), at: start - timing.grace }
    const story = [
      [...proven({ tree: 'same' }), ...again('witness', false)],
      [...repaired('witness-failed', { head: 'second' }), ...inspected('a', { head: 'second', tree })],
      [updated, ...inspected('a', { head: 'new', tree: 'updated' }), ...judged('a', 'witness', true, 'new')],
      [...controlled('a', undefined, { head: 'new' }), ...seen('a', { head: 'new' })],
    ]
    expect(nextMove(open(), ...story)).toBe(move)
  })

  test('waits for a configured reviewer, who can release nothing', () => {
    expect(refusalAfter(reviewed, proven()).code).toBe('not-reviewed')
    expect(refusalAfter(reviewed, proven(), judged('a', 'review'))).toBeUndefined()
    expect(refusalAfter(reviewed, proven(guarded), judged('a', 'review')).code).toBe('guarded-files')
    expect(refusalAfter(reviewed, fix(), judged('a', 'review')).code).toBe('not-witnessed')
  })
})

test('evidence is gathered cheapest first', () => {
  const steps = [fix({}, { checkedBy: 'command' }), inspected('a'), judged('a', 'check'), judged('a', 'witness')]
  steps.push(controlled('a'), judged('a', 'review'))
  const moves = steps.map((_step, index) => nextMove(reviewed, ...steps.slice(0, index + 1), seen('a')))
  expect(moves).toEqual(['inspect', 'lease check', 'lease witness', 'lease controls', 'lease review', 'merge'])
})

describe.each([
  ['witness', 'witness-failed'],
  ['check', 'checks-red'],
])('a failed %s', (kind, code) => {
  const sealed = (document) => [...fix(document, { checkedBy: 'command' }), ...inspected('a')]
  const next = (...story) => nextMove(open(), ...story, seen('a'))
  const failsTwice = () => [...again(kind, false), ...again(kind, false)]

  test('is run once more, then repaired, in any tier', () => {
    expect(next(sealed(), again(kind, false))).toBe(`lease ${kind}`)
    expect(next(sealed(), failsTwice())).toBe(`repair ${code}`)
    expect(next(sealed({ tier: 'judge' }), failsTwice())).toBe(`repair ${code}`)
  })

  test('that then passes spends no repair, and is the person’s', () => {
    expect(next(sealed(), again(kind, false), again('check'), again('witness'), controlled('a'))).toBe('hold flaky')
  })

  test('is the person’s if its latest worker reported a decision', () => {
    const [grant, ...rest] = repaired('conflict', { checkedBy: 'command' })
    const decided = [grant, ...said('a', grant.data.lease, { kind: 'decision', text: 'the test is wrong' }), ...rest]
    const [{ move }] = movesOf(given(open(), sealed(), decided, failsTwice(), seen('a')), host, start)
    expect(move).toMatchObject({ kind: 'hold', refusal: { reason: expect.stringMatching(/the test is wrong; its/) } })
    expect(next(sealed(), decided, repaired(undefined, { checkedBy: 'command' }), failsTwice())).toBe(`repair ${code}`)
    expect(nextMove(open(), sealed(), decided, seen('a', { conflicts: ['a.js'] }))).toBe('repair conflict')
  })

  test('is repaired twice at most', () => {
    const round = () => [...failsTwice(), ...repaired(code, { checkedBy: 'command' })]
    expect(next(sealed(), round(), failsTwice())).toBe(`repair ${code}`)
    expect(next(sealed(), round(), round(), failsTwice())).toBe('hold repair-limit')
  })
})

test.each([
  ['proves-nothing', () => controlled('a', { 'old-code': true })],
  ['reviewer-objects', () => again('review', false)],
])('%s gets one repair, if one is left, and another after a retry', (code, fault) => {
  const next = (...story) => nextMove(open(), witnessed(), ...story, fault(), seen('a'))
  expect(next()).toBe(`repair ${code}`)
  expect(next(repaired('conflict'))).toBe(`repair ${code}`)
  expect(next(repaired(code))).toBe(`hold ${code}`)
  expect(next(repaired('conflict'), repaired('conflict'))).toBe(`hold ${code}`)
  expect(next(repaired(code), [event('task.retried', { task: 'a', text: null })], repaired())).toBe(`repair ${code}`)
})

describe.each([
  ['with a repo', ['app'], [{ repo: 'app', head: 'a-head' }]],
  ['with no repo', [], []],
])('a task that changed nothing, %s', (_name, repos, heads) => {
  const unchanged = (witness) => [
    ...finished('a', { repos, witness }),
    event('work.sealed', { task: 'a', heads, changes: [] }),
  ]
  const [grant, ...rest] = judged('a', 'witness')
  const passed = [event(grant.type, { ...grant.data, heads }), ...rest]
  const completes = (...story) => isComplete(given(...story).tasks.get('a'))

  test.each(['`true`', 'it reads well'])('is complete once its witness %s passes', (witness) => {
    expect([completes(open(), unchanged(witness)), nextMove(open(), unchanged(witness))]).toEqual([
      false,
      'lease witness',
    ])
    expect(completes(open(), unchanged(witness), passed)).toBe(true)
  })

  test('is held if its witness had failed, before an empty repair too, until the person keeps it', () => {
    const [first, ...ending] = again('witness', false)
    const failed = [event(first.type, { ...first.data, heads }), ...ending]
    const emptyRepair = [...repaired('witness-failed').slice(0, -3), unchanged().at(-1)]
    const kept = [event('task.reviewed', { task: 'a', action: 'kept' })]
    for (const between of [[], emptyRepair]) {
      const story = [open(), unchanged('`true`'), failed, between, passed]
      expect([completes(...story), nextMove(...story), completes(...story, kept)]).toEqual([false, 'hold flaky', true])
    }
  })

  test('and has no witness is unproven, until the person keeps it', () => {
    expect([completes(open(), unchanged(null)), nextMove(open(), unchanged(null))]).toEqual([false, 'hold unproven'])
    expect(completes(open(), unchanged(null), [event('task.reviewed', { task: 'a', action: 'kept' })])).toBe(true)
  })

  test('and has no witness is complete under policy 1', () => {
    expect(completes(opened(brief), unchanged(null))).toBe(true)
  })
})

test('policy 1 asks for no evidence, and neither reruns nor repairs a witness', () => {
  const old = opened(brief, { reviewer: true })
  expect(nextMove(old, fix(), judged('a', 'witness'), seen('a'))).toBe('merge')
  expect(nextMove(old, fix(), judged('a', 'witness', false), seen('a'))).toBe('hold witness-failed')
  expect(nextMove(old, fix({}, { checkedBy: 'command' }), judged('a', 'check', false), seen('a'))).toBe(
    'repair checks-red',
  )
})

test('a review outlasts an update from the base, but not a push by someone else', () => {
  const before = [...reviewed, ...proven(), ...judged('a', 'review')]
  const moved = seen('a', { head: 'new' })
  const updated = { ...event('branch.updated', { task: 'a', repo: 'app', head: 'new' }), at: start - timing.grace }
  const anew = [
    ...inspected('a', { head: 'new' }),
    ...judged('a', 'witness', true, 'new'),
    ...controlled('a', undefined, { head: 'new' }),
    ...moved,
  ]
  expect(nextMove(before, [updated], anew)).toBe('merge')
  expect(nextMove(before, moved, anew)).toBe('lease review')
})
