import { expect, test } from 'vitest'
import { capsOf, countersOf } from '../../../src/projections/shift/counters.js'
import { reservationsOf } from '../../../src/rules/lease/budget.js'
import { refuseCaps, refusePaused } from '../../../src/rules/lease/guards.js'
import { endingOf, reap } from '../../../src/rules/lease/reap.js'
import {
  event,
  exited,
  given,
  granted,
  host,
  iso,
  opened,
  reaped,
  said,
  start,
  timing,
  working,
} from '../../support/story.js'

const budget = (tokenBudget) => opened({ tokenBudget, maxWorkers: 9 })
const estimateTokens = (shift) => reservationsOf(shift).reservedTokens
const refuseBudget = (shift) => refuseCaps(shift, true)
const metered = (task, tokens) => [
  event('worker.metered', { task, lease: `${task}1`, tokens, cacheReadTokens: null, costUsd: null }),
]
const spent = (task, tokens, outcome = 'released', grant = {}) => [
  ...granted(task, `${task}1`, grant),
  ...metered(task, tokens),
  ...reaped(task, `${task}1`, outcome),
]

test('without a budget nothing is reserved or refused', () => {
  const shift = given(budget(null), spent('a', 1e9))
  expect([estimateTokens(shift), refuseBudget(shift)]).toEqual([0, undefined])
})

test('a budget of 0 starts nothing', () => {
  expect(refuseBudget(given(budget(0)))?.reason).toBe('the budget of 0 tokens is spent')
})

test.each([
  ['nothing has run', [], 100],
  ['the goals were decomposed', spent('(goals)', 80, 'released', { role: 'decompose' }), 20],
  ['a usage limit cut it short', spent('a', 80, 'paused'), 20],
  ['a stop cut it short', spent('a', 80, 'interrupted'), 20],
])('a small budget starts its first task when %s', (_when, before, estimate) => {
  const shift = given(budget(100), before)
  expect([estimateTokens(shift), refuseBudget(shift)]).toEqual([estimate, undefined])
})

test('reservations keep workers that start together within the budget', () => {
  const reserving = (task) => granted(task, `${task}1`, { reservedTokens: 200_000 })
  expect(refuseBudget(given(budget(500_000), reserving('a')))).toBeUndefined()
  expect(refuseBudget(given(budget(500_000), reserving('a'), reserving('b')))?.reason).toBe(
    'another session would not fit in the budget of 500,000 tokens',
  )
})

test('a live session holds the larger of its reservation and its use, and an ended one its use', () => {
  const live = [...budget(1000), ...granted('a', 'a1', { reservedTokens: 300 })]
  const used = (...more) => capsOf(given(live, ...more)).tokens.used
  expect([used(metered('a', 100)), used(metered('a', 400))]).toEqual([300, 400])
  expect(used(metered('a', 100), reaped('a', 'a1', 'released'))).toBe(100)
})

test('the estimate is the mean of the finished sessions, and must fit', () => {
  const story = [...spent('a', 100), ...spent('b', 300)]
  expect(estimateTokens(given(budget(600), story))).toBe(200)
  expect(refuseBudget(given(budget(600), story))).toBeUndefined()
  expect(refuseBudget(given(budget(599), story))?.code).toBe('token-budget')
})

test('running totals replace each other, reports add up, and nothing measured is null', () => {
  const tokens = (...more) => countersOf(given(budget(null), working('a'), ...more)).tokens
  const reported = said('a', 'a1', { kind: 'usage', tokens: 5 })
  expect([tokens(), tokens(metered('a', 10), metered('a', 30)), tokens(reported, reported)]).toEqual([null, 30, 10])
})

test.each([
  ['up to a quarter over the budget', metered('a', 1250), undefined],
  ['further over', metered('a', 1251), 'runaway'],
  ['far over, but done', [...metered('a', 9000), ...said('a', 'a1', { kind: 'done' })], undefined],
  ['not seen to spend, while another overspent', spent('b', 9000), undefined],
])('a worker that is %s', (_how, more, ending) => {
  const shift = given(budget(1000), working('a'), more)
  expect(endingOf(shift, shift.leases.get('a1'), timing, 0, start)).toBe(ending)
})

test.each([
  ['usage-limit', iso(start + 40 * 60_000), 40],
  ['login', null, Number.POSITIVE_INFINITY],
])('%s (until %s) pauses that agent for %d minutes, and charges no attempt', (kind, until, minutes) => {
  const story = [
    ...budget(null),
    ...working('a'),
    ...exited('a', 'a1', { code: 1, trouble: { kind, message: 'no', until } }),
  ]
  const shift = given(story, reap(given(story), host, start))
  const end = start + minutes * 60_000

  expect(shift.tasks.get('a')).toMatchObject({ phase: 'due', deaths: 0 })
  expect(refusePaused(shift, host, 'worker', end - 1)?.code).toBe('agent-paused')
  expect(refusePaused(shift, host, 'worker', end) === undefined).toBe(kind === 'usage-limit')
  expect(refusePaused(shift, host, 'witness', start)).toBeUndefined()
})
