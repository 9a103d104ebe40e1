// tests safeguards: merge rules
import { expect, test } from 'vitest'
import { refuseCandidate } from '../../../src/rules/merge/guards.js'
import { isLeftBehind, recordMerge, recordPoll, reserveMerge } from '../../../src/rules/merge/land.js'
import { nextSteps } from '../../../src/rules/shift/next-steps.js'
import {
  event,
  finished,
  given,
  granted,
  holder,
  host,
  iso,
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

const on = { task: 'a', repo: 'app' }
const open = opened({ tasks: ['a'], mergeCap: 1 })
const intended = [open, mergeable('a'), reserved('a')]
const requested = event('merge.requested', { ...on, head: 'a-head', holder: holder() })
const merged = (at = start, revertedBy = null as string | null) => ({
  state: 'merged',
  merge: { commit: 'a-merge', at: iso(at), revertedBy },
})
const repair = [...granted('a', 'a2', { cause: 'repair' }), ...reaped('a', 'a2', 'released')]
const repaired = [open, finished('a'), repair.map((it) => ({ ...it, at: start + 5000 })), published('a')]
const typesOf = (events) => events.map(({ type }) => type)

function looking(story, found, { after = 0, ...look } = {} as Record<string, unknown> & { after?: number }) {
  const shift = given(...story)
  const polled = seen('a', found)[0].data
  return recordPoll(
    shift,
    { ...on, polled, seq: shift.head.seq, head: 'a-head', actorGone: false, ...look },
    start + after,
  )
}

test('a reservation pins the head and names the witness, and only the holder of the lock gets one, once', () => {
  const reserve = (story, tick = 't') => reserveMerge(given(...story), on, { tick, holder: holder() }, start)

  expect(reserve([open, mergeable('a')])).toEqual(reserved('a'))
  expect(reserve([open, mergeable('a')], 'other')).toEqual([])
  expect(reserve(intended)).toEqual([])
  expect(reserve([...intended, landed('a')])).toEqual([])
})

test.each([
  ['watcher', 'its intent is open', intended, start],
  [
    'watcher',
    'its intent was just given up',
    [...intended, event('merge.failed', { ...on, reason: 'lost', assumed: true })],
    start,
  ],
  ['person', 'the forge had refused the watcher', [...intended, event('merge.failed', { ...on, reason: 'no' })], start],
  ['person', 'a person’s intent is open', [open, mergeable('a'), requested], start],
  ['person', 'it was seen open after its worker ended', [open, mergeable('a')], start],
  ['person', 'it was made after its worker ended', [open, finished('a'), published('a')], start + 1000],
  ['worker', 'it was made while its worker ran', [open, finished('a'), published('a')], start - 1000],
  ['person', 'it was made between two sessions', repaired, start + 4000],
  ['worker', 'it was made in a later session', repaired, start + 5000],
])('a merge found at the forge is the %s’s when %s', (by, _when, story, at) => {
  expect(looking(story, merged(at))).toEqual(landed('a', by))
})

test('a merge and its revert are each recorded once', () => {
  const found = merged(start, 'undo')
  const first = looking([open, mergeable('a')], found)

  expect(typesOf(first)).toEqual(['merge.landed', 'merge.reverted'])
  expect(looking([open, mergeable('a'), first], found)).toEqual([])
})

test('an intent keeps its place until its maker is gone and the grace has passed', () => {
  const outcome = (look) => typesOf(looking(intended, {}, look))

  expect(outcome({ after: timing.grace })).toEqual(['change.seen'])
  expect(outcome({ after: timing.grace - 1, actorGone: true })).toEqual(['change.seen'])
  expect(outcome({ after: timing.grace, actorGone: true })).toEqual(['change.seen', 'merge.failed'])
})

test('a queued merge keeps its place until its pull request closes or moves', () => {
  const outcome = (found) =>
    typesOf(looking([...intended, event('merge.queued', on)], found, { after: timing.grace, actorGone: true }))

  expect([{}, { state: 'closed' }, { head: 'later' }].map((found) => outcome(found).includes('merge.failed'))).toEqual([
    false,
    true,
    true,
  ])
})

const unanswered = event('merge.failed', { ...on, reason: 'lost', assumed: true })
const pullRequest = { number: 1, url: 'https://github.example/app/pull/1' }
const pull = event('branch.pushed', { ...on, head: 'a-head', remote: 'origin', pullRequest })
const hostLost = [
  event('host.seen', { host, timeout: 1000 }),
  event('host.lost', { host, lastSeen: iso(start), left: [] }),
]

test.each([
  ['a pull request that got no answer', [pull, reserved('a'), unanswered], [undefined, 'merge-cap']],
  [
    'one that was then refused',
    [pull, reserved('a'), unanswered, reserved('a'), event('merge.failed', { ...on, reason: 'a STOP came first' })],
    [undefined, 'merge-cap'],
  ],
  ['one that was closed', [pull, reserved('a'), seen('a', { state: 'closed' }), unanswered], [undefined, undefined]],
  ['one that has since moved', [pull, reserved('a'), unanswered, seen('a', { head: 'new' })], [undefined, undefined]],
  ['one that a person then made', [pull, reserved('a'), unanswered, landed('a', 'person')], [undefined, undefined]],
  ['a branch, by a host that was lost', [reserved('a'), hostLost, unanswered], [undefined, 'merge-cap']],
  ['a branch, which no queue can hold', [reserved('a'), unanswered], [undefined, undefined]],
])('after a merge of %s, the last place under the cap is kept only if in doubt', (_what, story, codes) => {
  const shift = given(opened({ tasks: ['a', 'b'], mergeCap: 1 }), mergeable('a'), mergeable('b'), ...story)
  const tasks = [...shift.tasks.values()]

  expect(tasks.map((task) => refuseCandidate(shift, task, task.result.changes[0])?.code)).toEqual(codes)
})

test('a merge in doubt is the watcher’s however late it lands, and keeps the gates that it passed', () => {
  const refused = event('merge.failed', { ...on, reason: 'a STOP came first' })
  const story = [open, mergeable('a'), pull, reserved('a'), unanswered, reserved('a'), refused]
  const found = looking(story, merged(start + 3_600_000))

  expect(found).toEqual(landed('a', 'watcher'))
  expect(given(...story, found).merges).toMatchObject([{ reservation: { head: 'a-head' } }])
})

test('an intent is left behind once its own tick has ended, and a person’s never by a tick', () => {
  const leftAfter = (story, tick) => {
    const shift = given(...story, event('tick.ended', { tick, host, action: 'ticked', reason: '', spawned: [] }))
    return isLeftBehind(shift, shift.merging.get('app'), host, start)
  }

  expect([leftAfter(intended, 't'), leftAfter(intended, 'rival')]).toEqual([true, false])
  expect(leftAfter([open, mergeable('a'), requested], 't')).toBe(false)
})

test('a hold is outdated once a look lets the merge go on', () => {
  const reason = 'its pull request is labelled decision-taken'
  const hold = event('merge.refused', { task: 'a', code: 'decision-taken', reason, waiting: false })
  const held = [open, mergeable('a'), seen('a', { labels: ['decision-taken'] }), hold]

  const closes = (shift) => nextSteps(shift, { host, closeWhenDone: true }, start).steps.at(-1)?.kind === 'close'
  const committed = (...story) => ({ ...given(...story), milestone: 0 })
  expect([closes(committed(...held)), closes(committed(...held, seen('a')))]).toEqual([true, false])
})

test('a look that a later one has overtaken adds nothing', () => {
  expect(looking([open, mergeable('a')], { checks: 'red' }, { seq: 1 })).toEqual([])
})

test('an intent has one outcome, though a late merge is still recorded', () => {
  const intent = { ...on, head: 'a-head', by: 'watcher' as const, seq: given(...intended).head.seq }
  const givenUp = given(...intended, event('merge.failed', { ...on, reason: 'lost', assumed: true }))

  expect(recordMerge(given(...intended, landed('a')), intent, { commit: 'a-merge' })).toEqual([])
  expect(recordMerge(givenUp, intent, { refused: 'no' })).toEqual([])
  expect(recordMerge(givenUp, intent, { commit: 'a-merge' })).toEqual(landed('a'))
})
