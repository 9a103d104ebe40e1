import { expect, test } from 'vitest'
import { recordHolds } from '../../../src/rules/close-out/holds.js'
import { movesOf } from '../../../src/rules/close-out/moves.js'
import {
  event,
  finished,
  given,
  granted,
  holder,
  host,
  judged,
  landed,
  mergeable,
  opened,
  published,
  reaped,
  reserved,
  seen,
  start,
  timing,
} from '../../support/story.js'

const open = (settings = {}) => opened({ tasks: ['a', 'b'], mergeCap: 2 }, settings)
const pushed = (fields = {}, task = {}) => [...finished('a', task), ...published('a', fields)]
const prose = { witness: 'it reads well' }
const red = seen('a', { checks: 'red' })
const repaired = (lease) => [
  ...granted('a', lease, { cause: 'repair' }),
  ...reaped('a', lease, 'released'),
  ...published('a'),
]
const updated = event('branch.updated', { task: 'a', repo: 'app', head: 'a-head' })
const failed = (step) => event('closeout.failed', { task: 'a', step, reason: 'offline' })

function inWords(move) {
  if (move.kind === 'lease') return `lease ${move.request.role}${move.request.session ? ' session' : ''}`
  return move.refusal ? `${move.kind} ${move.refusal.code}` : move.kind
}

const next = (story, after = 0) => movesOf(given(...story), host, start + after).map(({ move }) => inWords(move))

test.each([
  ['finished work', ['seal'], [finished('a')]],
  ['sealed work', ['publish'], [finished('a'), published('a').slice(0, 1)]],
  ['a published branch', ['look'], [pushed()]],
  ['a repo with a `check`', ['lease check'], [pushed({ checkedBy: 'command' }), seen('a')]],
  ['a witness command', ['lease witness'], [pushed(), seen('a')]],
  ['a witness command of a judge task', ['lease witness'], [pushed({}, { tier: 'judge' }), seen('a')]],
  ['a witness in prose', ['lease witness session'], [pushed({}, prose), seen('a')]],
  ['a witness in prose of a judge task', ['hold needs-human'], [pushed({}, { ...prose, tier: 'judge' }), seen('a')]],
  ['a witness that has just passed', ['look'], [pushed(), seen('a'), judged('a', 'witness')]],
  ['a failed witness', ['hold witness-failed'], [pushed(), judged('a', 'witness', false), seen('a')]],
  ['all that a merge needs', ['merge'], [mergeable('a')]],
  ['a look by an earlier tick', ['look'], [mergeable('a'), event('tick.started', { tick: 'u', holder: holder() })]],
  ['a commit after the witness', ['lease witness'], [mergeable('a'), seen('a', { head: 'later' })]],
  ['a base that moved', ['update'], [mergeable('a'), seen('a', { behind: true })]],
  [
    'a base that keeps moving',
    ['hold update-limit'],
    [mergeable('a'), Array(5).fill(updated), seen('a', { behind: true })],
  ],
  ['pending checks', ['wait checks-pending'], [mergeable('a'), seen('a', { checks: 'pending' })]],
  ['red checks', ['lease work session'], [pushed(), red]],
  ['a conflict', ['lease work session'], [pushed(), seen('a', { conflicts: ['x'] })]],
  ['two changes to one repo', ['merge', 'wait in-line'], [mergeable('a'), finished('b'), published('b'), seen('b')]],
  ['a merge under way', ['wait in-line'], [mergeable('a'), reserved('a'), seen('a')]],
  ['the change after a merge', ['look'], [mergeable('a'), mergeable('b'), reserved('a'), landed('a')]],
  ['a task under a live lease', [], [pushed(), granted('a', 'w', { role: 'witness' })]],
])('for %s, the close-out goes on with %j', (_what, moves, story) => {
  expect(next([open(), ...story])).toEqual(moves)
})

test('Heart is read last, just before the merge', () => {
  expect(next([open({ heart: true }), mergeable('a')])).toEqual(['heart'])
})

test('with no checks reported it waits out the grace, and then hands over', () => {
  const looked = (after) => [open(), mergeable('a'), { ...seen('a', { checks: 'none' })[0], at: start + after }]
  expect([timing.grace - 1, timing.grace].flatMap((after) => next(looked(after), after))).toEqual([
    'wait no-checks',
    'hold no-checks',
  ])
})

test('a change behind a check that never ends says so, in the shift and after it', () => {
  const story = [open(), mergeable('a'), seen('a', { checks: 'pending' }), finished('b'), published('b'), seen('b')]
  const settledHold = () => {
    for (let round = 0; round < 2; round++) story.push(recordHolds(given(...story), host, start))
    expect(recordHolds(given(...story), host, start)).toEqual([])
    return given(...story).tasks.get('b').hold
  }
  const inLine = { code: 'in-line', reason: 'it is in line behind a, whose checks have not finished' }

  expect(settledHold()).toEqual({ ...inLine, waiting: true })
  story.push([event('shift.closing', { reason: 'review-at' })])
  expect(settledHold()).toEqual({ ...inLine, waiting: false })
})

test('a step that failed rests before it is tried again, and goes to the person after three failures', () => {
  const once = [open(), finished('a'), failed('seal')]
  expect([...next(once), ...next(once, 5000)]).toEqual(['wait step-failed', 'seal'])
  expect(next([...once, failed('seal'), failed('seal')], 60_000)).toEqual(['hold step-failed'])
})

test('checks that alternate between red and pending get two repairs and one escalation', () => {
  const story = [open(), pushed(), red, repaired('a2'), red, repaired('a3')]
  const escalations: unknown[] = []

  for (const checks of ['red', 'pending', 'red', 'pending', 'red']) {
    story.push(seen('a', { checks }))
    const holds = recordHolds(given(...story), host, start)
    story.push(holds)
    escalations.push(...holds)
    expect(next(story)).toEqual(['hold repair-limit'])
  }

  expect(escalations).toMatchObject([{ data: { code: 'repair-limit', waiting: false } }])
})

test('a commit that had to leave out a Shadow row holds the next merge, and one that left out a move does not', () => {
  const after = (shadowRow) => {
    const problems = [{ task: 'b', reason: 'a file has changes of yours', shadowRow }]
    const merged = [open(), mergeable('b'), reserved('b'), landed('b')]
    const head = { seq: merged.flat().length, hash: 'f'.repeat(64) }
    const contents = { head, digest: 'batches/slot.md', tasks: [], drafts: [], problems }
    const committed = event('mind.committed', { ...contents, commit: 'c', branch: 'main', advice: null })
    return next([...merged, committed, mergeable('a')])
  }
  expect(after(true)).toEqual(['hold shadow-row'])
  expect(after(undefined)).toEqual(['merge'])
})
