// tests safeguards: merge rules
import { expect, test } from 'vitest'
import { whyStale } from '../../../src/projections/evidence/lookups.js'
import { proofOf } from '../../../src/projections/evidence/proof.js'
import { endingOf } from '../../../src/rules/lease/reap.js'
import { reserveMerge } from '../../../src/rules/merge/land.js'
import { movesOf } from '../../../src/rules/merge/moves.js'
import {
  built,
  controlled,
  event,
  finished,
  gathering,
  given,
  granted,
  holder,
  host,
  inspected,
  judged,
  landed,
  openedForEvidence,
  published,
  reaped,
  reserved,
  seen,
  start,
  timing,
} from '../../support/story.js'

const open = (brief = {}) => openedForEvidence({ tasks: ['a', 'b', 'c'], mergeCap: 3, maxWorkers: 2, ...brief })
const queued = (task, fields) => [
  ...finished(task, fields),
  ...published(task, { checkedBy: 'command' }),
  ...seen(task),
  ...inspected(task),
]
const behind = (task, fields) => seen(task, { behind: true, behindBy: ['a-merge'], ...fields })
const joined = (task, after, onto) => [
  ...built(task, { after, onto }),
  ...inspected(task, { head: `${task}-candidate` }),
]
const proven = (task, head = `${task}-candidate`) => [
  ...judged(task, 'check', true, head),
  ...judged(task, 'witness', true, head),
  ...controlled(task, undefined, { head }),
]
const fails = (task, head = `${task}-candidate`, lease = `${task}-check`) =>
  judged(task, 'check', false, head, { lease })
const cannotStart = (task, head, lease = `${task}-check`, code = 'setup-failed') => [
  ...granted(task, lease, { role: 'check', cause: 'close-out', agent: null, heads: [{ repo: 'app', head }] }),
  ...reaped(task, lease, 'refused', { code }),
]
const committed = event('mind.committed', {
  ...{ commit: 'c', branch: 'main', digest: 'd', tasks: [], drafts: [], problems: [], advice: null },
  head: { seq: 999, hash: '0'.repeat(64) },
})

const two = [queued('a'), queued('b'), joined('b', 'a', 'a-head')]
const three = [...two, queued('c'), joined('c', 'b', 'b-candidate')]
const aLands = [...proven('a', 'a-head'), ...reserved('a'), ...landed('a'), committed]
const bIsNext = behind('b', { landsAs: 'b-candidate' })

function inWords({ task, move }) {
  if (move.kind === 'build') return `${task.id}: build on ${move.after?.commit ?? 'the base'}`
  if (move.kind !== 'lease') return `${task.id}: ${move.kind}${move.refusal ? ` ${move.refusal.code}` : ''}`
  const { gathers, role, heads, repairs } = move.request
  return `${task.id}: ${repairs ? `repair ${repairs}` : `${gathers ?? role} ${heads[0].head}`}`
}

const next = (story, brief) => movesOf(given(open(brief), ...story), host, start).map(inWords)

test.each([
  [
    'candidates are built in order',
    [queued('a'), queued('b'), queued('c')],
    ['a: check a-head', 'b: build on a-head', 'c: wait in-line'],
  ],
  ['evidence is gathered side by side', three, ['a: check a-head', 'b: check b-candidate', 'c: check c-candidate']],
  [
    'evidence on the head alone is none',
    [queued('a'), queued('b'), proven('b', 'b-head'), seen('b'), two[2]],
    ['a: check a-head', 'b: check b-candidate'],
  ],
  ['a proven change waits for those before it', [...two, proven('b')], ['a: check a-head', 'b: wait in-line']],
  ['a merge has only the next one polled', [...three, proven('b'), aLands], ['b: poll', 'c: check c-candidate']],
  ['a merge voids no evidence', [...two, proven('b'), aLands, bIsNext], ['b: merge']],
  ['a commit by somebody else does', [...two, proven('b'), aLands, behind('b')], ['b: discard']],
  ['the first is built on a base that has moved', [queued('a'), behind('a')], ['a: build on the base']],
  [
    'a rewritten base needs a commit on the branch',
    [queued('a'), behind('a', { droppedHistory: 'present' })],
    ['a: update'],
  ],
  [
    'a failure waits for those before it, and those behind go on without it',
    [...three, fails('b')],
    ['a: check a-head', 'b: wait in-line', 'c: discard'],
  ],
  ['a failure is run again once they have landed', [...two, fails('b'), aLands, bIsNext], ['b: check b-candidate']],
  [
    'a failure behind one that failed too is set aside',
    [...two, fails('b'), fails('a', 'a-head'), seen('a')],
    ['a: check a-head', 'b: discard'],
  ],
  [
    'none lands before those that it was judged with',
    [...two, proven('b'), seen('b', { landsAs: 'b-candidate' })],
    ['a: check a-head', 'b: wait in-line'],
  ],
  [
    'a change whose setup fails holds up nobody',
    [...two, cannotStart('a', 'a-head')],
    ['a: wait step-failed', 'b: discard'],
  ],
  [
    'a setup that fails may be the fault of one before it',
    [...two, cannotStart('b', 'b-candidate')],
    ['a: check a-head', 'b: wait in-line'],
  ],
  [
    'what could not run on a candidate is set aside with it',
    [
      ...two,
      ...['b2', 'b3', 'b4'].map((lease) => cannotStart('b', 'b-candidate', lease, 'no-commit')),
      fails('a', 'a-head'),
      seen('a'),
      event('candidate.discarded', { task: 'b', repo: 'app', reason: 'a has left the train' }),
    ],
    ['a: check a-head', 'b: check b-head'],
  ],
  [
    'a conflict with one before it holds up nobody',
    [
      queued('a'),
      queued('b'),
      built('b', { after: 'a', onto: 'a-head', commit: 'b-head', conflicts: ['x'] }),
      queued('c'),
    ],
    ['a: check a-head', 'b: wait in-line', 'c: build on a-head'],
  ],
  [
    'a change for a person is judged alone',
    [queued('a'), queued('b', { tier: 'judge' }), queued('c')],
    ['a: check a-head', 'b: check b-head', 'c: build on a-head'],
  ],
  ['a new commit on one before it', [...two, seen('a', { head: 'later' })], ['a: inspect', 'b: discard']],
  [
    'an agent witnesses only the first',
    [
      queued('a'),
      queued('b', { witness: 'it reads well' }),
      two[2],
      judged('b', 'check', true, 'b-candidate'),
      controlled('b', undefined, { head: 'b-candidate' }),
    ],
    ['a: check a-head', 'b: wait in-line'],
  ],
])('%s', (_name, story, moves) => {
  expect(next(story)).toEqual(moves)
})

test.each([[{ mergeCap: 2 }], [{ maxWorkers: 1 }]])('the train is no longer than %o can use', (brief) => {
  expect(next([...two, queued('c')], brief).at(-1)).toBe('c: wait in-line')
})

test('a reservation names the candidate', () => {
  const shift = given(open(), ...two, proven('b'), aLands, bIsNext)
  const [{ data }] = reserveMerge(shift, { task: 'b', repo: 'app' }, { tick: 't', holder: holder() }, start)
  expect([data.head, data.candidate]).toEqual(['b-head', 'b-candidate'])
})

test('a repair is told what the work failed with, and one that changes nothing earns no pass', () => {
  const witness = (lease) => judged('b', 'witness', false, 'b-candidate', { lease })
  const failed = [...two, aLands, judged('b', 'check', true, 'b-candidate'), witness('w1'), witness('w2'), bIsNext]
  const [{ move }] = movesOf(given(open(), ...failed), host, start)
  expect(move.request.remark).toContain('merge that into your branch first')
  const repair = [granted('b', 'b2', { cause: 'repair', repairs: 'witness-failed' }), reaped('b', 'b2', 'released')]
  const again = [published('b', { checkedBy: 'command' }), inspected('b'), proven('b', 'b-head'), seen('b')]
  expect(next([...failed, ...repair, ...again])).toEqual(['b: hold flaky'])
})

test('a run is cut short once the change before it has failed', () => {
  const ending = (...story) => {
    const shift = given(open(), ...two, gathering('b', 'check', { head: 'b-candidate' }), ...story)
    return endingOf(shift, shift.leases.get('b-check'), timing, 0, start)
  }
  expect([ending(), ending(aLands), ending(fails('a', 'a-head'))]).toEqual([undefined, undefined, 'stopped'])
})

test('a person is not shown evidence as fresh that rests on an unmerged change', () => {
  const stale = (...story) => whyStale(given(open(), ...two, proven('b'), ...story).tasks.get('b'))
  expect(stale()).toBe('its evidence was gathered on main plus a, which is not what main holds now')
  expect(stale(aLands, bIsNext)).toBeUndefined()
  expect(stale(aLands, behind('b', { behindBy: ['theirs', 'a-merge'] }))).toMatch(/^main has moved/)
})

test('a proof says what the change was judged with', () => {
  const told = (...story) => {
    const shift = given(open(), ...story)
    const { summary, facts } = proofOf(shift, shift.tasks.get('b'))
    return [summary, facts.find(({ kind }) => kind === 'train')?.detail]
  }
  expect(told(...two, fails('b'))).toEqual([
    expect.stringMatching(/judged together with a; checks red$/),
    'judged as b-candidate, its merge onto a. A failure may be the fault of a change before it',
  ])
  expect(told(...two, proven('b'), aLands, bIsNext)).toEqual([
    expect.not.stringContaining('together'),
    'judged as b-candidate, its merge onto a',
  ])
  expect(told(queued('b'), joined('b', null, 'base'))[1]).toBe('judged as b-candidate, its merge onto main at base')
  expect(told(queued('b'))[1]).toBeUndefined()
})
