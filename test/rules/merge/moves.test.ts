// tests safeguards: merge rules
import { describe, expect, test } from 'vitest'
import { recordHolds } from '../../../src/rules/merge/holds.js'
import { movesOf } from '../../../src/rules/merge/moves.js'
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
const updatedTo = (head) => event('branch.updated', { task: 'a', repo: 'app', head })
const updated = updatedTo('a-head')
const failed = (step) => event('closeout.failed', { task: 'a', step, reason: 'half merged', code: 'unsealable' })

function inWords(move) {
  if (move.kind === 'lease') return `lease ${move.request.role}${move.request.session ? ' session' : ''}`
  return move.refusal ? `${move.kind} ${move.refusal.code}` : move.kind
}

const next = (story, after = 0) => movesOf(given(...story), host, start + after).map(({ move }) => inWords(move))

test.each([
  ['finished work', ['seal'], [finished('a')]],
  ['sealed work', ['publish'], [finished('a'), published('a').slice(0, 1)]],
  ['a published branch', ['poll'], [pushed()]],
  ['a repo with a `check`', ['lease check'], [pushed({ checkedBy: 'command' }), seen('a')]],
  ['a witness command', ['lease witness'], [pushed(), seen('a')]],
  ['a witness command of a judge task', ['lease witness'], [pushed({}, { tier: 'judge' }), seen('a')]],
  ['a witness in prose', ['lease witness session'], [pushed({}, prose), seen('a')]],
  ['a witness in prose of a judge task', ['hold needs-human'], [pushed({}, { ...prose, tier: 'judge' }), seen('a')]],
  ['a witness that has just passed', ['poll'], [pushed(), seen('a'), judged('a', 'witness')]],
  ['a failed witness', ['hold witness-failed'], [pushed(), judged('a', 'witness', false), seen('a')]],
  ['all that a merge needs', ['merge'], [mergeable('a')]],
  ['a look by an earlier tick', ['poll'], [mergeable('a'), event('tick.started', { tick: 'u', holder: holder() })]],
  ['a commit after the witness', ['lease witness'], [mergeable('a'), seen('a', { head: 'later' })]],
  ['a base that moved', ['update'], [mergeable('a'), seen('a', { behind: true })]],
  [
    'a base that keeps moving',
    ['hold update-limit'],
    [mergeable('a'), Array(5).fill(updated), seen('a', { behind: true })],
  ],
  ['pending checks', ['wait checks-pending'], [mergeable('a'), seen('a', { checks: 'pending' })]],
  ['a required review', ['wait forge-rules'], [mergeable('a'), seen('a', { awaits: 'a review', behind: true })]],
  [
    'a workflow that needs approval',
    ['hold forge-needs-human'],
    [mergeable('a'), seen('a', { checks: 'pending', needsPerson: 'approve it' })],
  ],
  ['red checks', ['lease work session'], [pushed(), red]],
  ['a conflict', ['lease work session'], [pushed(), seen('a', { conflicts: ['x'] })]],
  ['two changes to one repo', ['merge', 'wait in-line'], [mergeable('a'), finished('b'), published('b'), seen('b')]],
  ['a merge under way', ['wait in-line'], [mergeable('a'), reserved('a'), seen('a')]],
  ['the change after a merge', ['poll'], [mergeable('a'), mergeable('b'), reserved('a'), landed('a')]],
  ['a task under a live lease', [], [pushed(), granted('a', 'w', { role: 'witness' })]],
])('for %s, the close-out goes on with %j', (_what, moves, story) => {
  expect(next([open(), ...story])).toEqual(moves)
})

test('Heart is read last, just before the merge', () => {
  expect(next([open({ heart: true }), mergeable('a')])).toEqual(['heart'])
})

test('with no checks reported it waits out the grace, and then hands over', () => {
  const looked = (after) => [open(), mergeable('a'), { ...seen('a', { checks: 'none' })[0], at: start + after }]
  expect([-1, 0].flatMap((after) => next(looked(after), after))).toEqual(['wait no-checks', 'hold no-checks'])
})

test('green checks are trusted only once the others have had time to report, whatever the grace', () => {
  const after = (ms, grace) => {
    const story = [
      open({ timing: { ...timing, grace } }),
      mergeable('a'),
      updatedTo('new'),
      judged('a', 'witness', true, 'new'),
    ]
    return next([...story, { ...seen('a', { head: 'new' })[0], at: start + ms }], ms)[0]
  }
  expect([after(119_999, 120_000), after(120_000, 120_000)]).toEqual(['wait checks-settling', 'merge'])
  expect([after(14_999, 0), after(15_000, 0)]).toEqual(['wait checks-settling', 'merge'])
})

test('a change that cannot be published keeps the line waiting for no longer than a worker may be silent', () => {
  const failure = event('closeout.failed', { task: 'a', step: 'publish', reason: 'a submodule is away' })
  const stuck = [open(), finished('a'), published('a').slice(0, 1), failure]
  const waiting = [...stuck, recordHolds(given(...stuck), host, start), mergeable('b')]
  const after = (ms) => next([...waiting, seen('b', { behind: true }).map((it) => ({ ...it, at: start + ms }))], ms)[1]
  expect([after(timing.stall - 1), after(timing.stall)]).toEqual(['wait in-line', 'update'])
})

describe('behind a change whose checks never end', () => {
  const stuck = [open(), mergeable('a'), seen('a', { checks: 'pending' })]
  const waiting = [...stuck, recordHolds(given(...stuck), host, start)]

  test('one that is ready goes first', () => {
    expect(next([...waiting, mergeable('b')])).toEqual(['wait checks-pending', 'merge'])
  })

  test('one that needs an update waits for as long as a worker may be silent', () => {
    const after = (ms) => {
      const looks = [seen('a', { checks: 'pending' }), seen('b', { behind: true })].flat()
      return next([...waiting, mergeable('b'), looks.map((look) => ({ ...look, at: start + ms }))], ms)[1]
    }
    const overdue = timing.stall - timing.grace
    expect([after(overdue - 1), after(overdue)]).toEqual(['wait in-line', 'update'])
  })

  test('once it is overtaken, it goes to the back', () => {
    const three = opened({ tasks: ['a', 'b', 'c'], mergeCap: 3 })
    const looks = [seen('a', { checks: 'pending', behind: true }), seen('c', { behind: true })]
    const story = [three, ...waiting.slice(1), mergeable('b'), mergeable('c'), reserved('b'), landed('b'), ...looks]
    expect(next(story)).toEqual(['wait in-line', 'update'])
  })

  test('so does one behind a review that never comes', () => {
    const story = [
      open(),
      mergeable('a'),
      seen('a', { awaits: 'a review' }),
      mergeable('b'),
      seen('b', { behind: true }),
    ]
    expect(next(story)).toEqual(['wait forge-rules', 'update'])
  })
})

test.each(['refused', 'paused', 'dead'])('a retry that is %s leaves the published change as it was', (outcome) => {
  const retried = [open(), mergeable('a'), event('task.retried', { task: 'a', text: null }), granted('a', 'a2')]
  const changesAfter = (ending) => given(...retried, reaped('a', 'a2', ending)).tasks.get('a').result?.changes
  expect(changesAfter(outcome)).toMatchObject([{ head: 'a-head', remote: 'origin' }])
  expect(changesAfter('released')).toBeUndefined()
})

test('a step that failed rests before it is tried again, and goes to the person after three failures', () => {
  const once = [open(), finished('a'), failed('seal')]
  expect([...next(once), ...next(once, 5000)]).toEqual(['wait step-failed', 'seal'])
  expect(next([...once, failed('seal'), failed('seal')], 30_000)).toEqual(['hold step-failed'])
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

test.each([
  ['a Mind that could not be written', [event('mind.failed', { reason: 'away', commit: null })], 'shadow-row'],
  [
    'a Mind that took only the closing commit',
    [event('merge.refused', { task: 'a', code: 'shadow-row', reason: 'away', waiting: false })],
    'shadow-row',
  ],
  [
    'a merge that failed',
    [reserved('a'), event('merge.failed', { task: 'a', repo: 'app', reason: 'no' }), seen('a')],
    'step-failed',
  ],
])('the close does not hide that a change was held by %s', (_what, story, code) => {
  expect(next([open(), mergeable('a'), ...story, event('shift.closing', { reason: 'review-at came' })])).toEqual([
    `hold ${code}`,
  ])
})
