import { expect, test } from 'vitest'
import { decideDrop } from '../../../src/rules/review/drop.js'
import { refuseRevert, requestMerge } from '../../../src/rules/review/merge.js'
import { actsOn, offersFor } from '../../../src/rules/review/offers.js'
import { decideAnswer, decideLaunch, decideRetry } from '../../../src/rules/review/send-back.js'
import {
  decideMinutes,
  decideOnDrafts,
  decideOnPush,
  decideReading,
  decideReverted,
} from '../../../src/rules/review/verdicts.js'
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
  said,
  seen,
  working,
} from '../../support/story.js'

const open = opened({ tasks: ['a', 'b'] })
const on = { task: 'a', repo: 'app' }
const closed = event('shift.closed', { reason: 'review-at came' })
const stopped = event('shift.stopped', { host, by: 'command', kill: false })
const merged = [mergeable('a'), landed('a')]
const mergedWithB = event('merge.landed', { ...on, head: 'a-head', commit: 'b-merge', by: 'person' })
const reverted = [...merged, event('merge.reverted', { ...on, commit: 'undo', pullRequest: null })]
const parked = [working('a'), said('a', 'a1', { kind: 'question', text: 'Which?' }), reaped('a', 'a1', 'parked')]
const dropped = [mergeable('a'), event('task.dropped', { task: 'a', text: null })]
const kept = [...merged, event('task.reviewed', { task: 'a', action: 'kept' })]
const unchanged = [finished('a', { witness: null }), event('work.sealed', { task: 'a', heads: [], changes: [] })]
const [sealed] = published('a')
const inTwoRepos = event('work.sealed', {
  ...sealed.data,
  changes: ['app', 'lib'].map((repo) => ({ ...sealed.data.changes[0], repo })),
})
const revoked = event('autonomy.changed', {
  revoked: [{ rule: 'dispatch', slot: 'before', seq: 9, reason: 'it strayed' }],
})
const drafted = [working('a'), said('a', 'a1', { kind: 'draft', title: 'Tabs', text: 'Cover tabs' })]
const raised = [working('a'), said('a', 'a1', { kind: 'push', class: 'blocked', text: 'Help' })]
const sent = [...raised, event('push.sent', { cause: 'blocked:help', deliveries: [] })]

const rules = {
  merge: (shift) => requestMerge(shift, on, [{ repo: 'app', head: 'a-head' }], holder()),
  revert: (shift) => refuseRevert(shift, 'a'),
  answer: (shift) => decideAnswer(shift, 'a', 'That one'),
  retry: (shift) => decideRetry(shift, 'a', 'Again'),
  'bare retry': (shift) => decideRetry(shift, 'a', null),
  drop: (shift) => decideDrop(shift, 'a', 'No'),
  reason: (shift) => decideReverted(shift, 'a', 'Too slow'),
  launch: (shift) => decideLaunch(shift, 'a'),
  keep: (shift) => decideReading(shift, 'a', 'kept'),
  approve: (shift) => decideOnDrafts(shift, ['tabs', 'tabs'], true),
  judge: (shift) => decideOnPush(shift, 'blocked:help', false),
  minutes: (shift) => decideMinutes(shift, 4),
}

test.each([
  ['merge', 'not-started', []],
  ['revert', 'not-merged', [mergeable('b'), landed('b'), mergeable('a'), mergedWithB]],
  ['merge', 'leased', [working('a')]],
  ['merge', 'not-finished', parked],
  ['merge', 'no-change', unchanged],
  ['merge', 'reverted', reverted],
  ['merge', 'closed', [mergeable('a'), seen('a', { state: 'closed' })]],
  ['merge', 'head-moved', [mergeable('a'), seen('a', { head: 'later' })]],
  ['merge', 'conflict', [mergeable('a'), seen('a', { conflicts: ['x'] })]],
  ['merge', 'in-line', [mergeable('a'), mergeable('b'), reserved('b')]],
  ['revert', 'not-merged', [mergeable('a')]],
  ['answer', 'no-question', [mergeable('a')]],
  ['answer', 'leased', [working('a')]],
  ['retry', 'leased', [working('a')]],
  ['bare retry', 'merged', merged],
  ['drop', 'merged', merged],
  ['drop', 'leased', [working('a')]],
  ['drop', 'in-line', [mergeable('a'), reserved('a')]],
  ['merge', 'dropped', dropped],
  ['retry', 'in-line', [mergeable('a'), reserved('a')]],
  ['launch', 'not-needed', []],
  ['launch', 'expired', [revoked, closed]],
  ['keep', 'not-merged', [mergeable('a')]],
  ['keep', 'not-finished', [working('a')]],
  ['approve', 'no-draft', []],
  ['judge', 'no-push', []],
  ['judge', 'not-sent', raised],
])('%s is refused as %s', (rule, code, story) => {
  expect(rules[rule](given(open, ...story)).code).toBe(code)
})

test('no cap, tier, witness, check, STOP or close binds a person’s merge', () => {
  const work = [
    finished('a', { tier: 'judge' }),
    published('a'),
    judged('a', 'witness', false),
    seen('a', { checks: 'red', behind: true }),
  ]

  expect(rules.merge(given(open, ...work, stopped, closed))).toEqual([
    event('merge.requested', { ...on, head: 'a-head', holder: holder() }),
  ])
  expect(rules.merge(given(open, ...merged))).toEqual([])
})

test.each([
  ['answer', 'task.answered', parked],
  ['retry', 'task.retried', reverted],
  ['retry', 'task.retried', dropped],
  ['retry', 'task.followed', kept],
  ['drop', 'task.dropped', parked],
  ['drop', 'task.dropped', reverted],
  ['reason', 'task.reviewed', [...kept, reverted.at(-1)]],
  ['launch', 'task.launched', [revoked]],
  ['keep', 'task.reviewed', merged],
  ['approve', 'draft.decided', drafted],
  ['judge', 'push.judged', sent],
  ['minutes', 'review.recorded', []],
])('%s records %s, once', (rule, type, story) => {
  const events = rules[rule](given(open, ...story))

  expect(events).toMatchObject([{ type }])
  expect(rules[rule](given(open, ...story, events))).toEqual([])
})

test('a retry keeps an answer that no worker has had', () => {
  const answered = [open, ...parked, rules.answer(given(open, ...parked))]

  const { remark } = given(...answered, rules.retry(given(...answered))).tasks.get('a').due

  expect(remark).toBe('You asked: Which?\nThe answer: That one\n\nA person sent this task back: Again')
})

test('an answer or a remark is replaced until a worker has it', () => {
  const story = [open, ...parked]
  const say = (rule, text) => story.push(rule(given(...story), 'a', text))
  say(decideAnswer, 'This one')
  say(decideRetry, 'Hurry')
  say(decideAnswer, 'That one')
  say(decideRetry, 'Take care')
  const { due, returned } = given(...story).tasks.get('a')

  expect(due.remark).toBe('You asked: Which?\nThe answer: That one\n\nA person sent this task back: Take care')
  expect(returned.remark).toBe('That one (asked: Which?)\nTake care')
  expect(decideAnswer(given(...story, granted('a', 'a2', due)), 'a', 'A third').code).toBe('leased')
})

test.each([
  ['before', ['reason', 'retry']],
  ['after', ['retry', 'reason']],
])('the reason for a revert reaches the next worker, if given %s the retry', (_when, acts) => {
  const story = [open, ...reverted]
  for (const act of acts) story.push(rules[act](given(...story)))

  expect(given(...story).tasks.get('a').due.remark).toBe(
    'A person reverted its merge, and said why: Too slow\n\nA person sent this task back: Again',
  )
})

test.each([
  ['running', [], [working('a')]],
  ['parked', ['answer', 'drop'], parked],
  ['held', ['merge', 'retry', 'drop'], [mergeable('a')]],
  ['in conflict', ['retry', 'drop'], [mergeable('a'), seen('a', { conflicts: ['x'] })]],
  ['not yet sealed', ['retry', 'drop'], [finished('a'), closed]],
  ['dropped', [], dropped],
  ['merged', ['keep', 'revert', 'follow-up'], merged],
  ['merged and kept', [], [...merged, event('task.reviewed', { task: 'a', action: 'kept' })]],
  ['merged into one repo of two', ['merge', 'retry', 'revert'], [finished('a'), inTwoRepos, landed('a')]],
  ['reverted by hand', ['retry', 'drop'], reverted],
  ['finished with no change', ['keep', 'retry'], unchanged],
  ['crashed, in an open shift', [], [working('a'), reaped('a', 'a1', 'dead')]],
  ['crashed, in a closed shift', ['retry', 'drop'], [working('a'), reaped('a', 'a1', 'dead'), closed]],
])('for a task that is %s, a review offers %j', (_state, offers, story) => {
  const shift = given(open, ...story)
  expect(offersFor(shift, shift.tasks.get('a'))).toEqual(offers)
})

test('a merge that was kept can still be reverted', () => {
  const shift = given(open, ...merged, event('task.reviewed', { task: 'a', action: 'kept' }))
  expect(actsOn(shift, shift.tasks.get('a'))).toContain('revert')
})
