// tests safeguards: lease rules
import { expect, test } from 'vitest'
import { abandon, reap } from '../../../src/rules/lease/reap.js'
import {
  event,
  exited,
  given,
  granted,
  host,
  opened,
  reaped,
  recorded,
  said,
  spawned,
  start,
  timing,
  working,
} from '../../support/story.js'

const outcomes = (after, ...story) =>
  reap(given(opened({ tasks: ['a'] }), ...story), host, start + after).map(({ type, data }) => data.outcome ?? type)
const done = said('a', 'a1', { kind: 'done' })
const exit = (fields) => exited('a', 'a1', fields)

test('a worker that is still running is left alone, even once it has said done', () => {
  expect(outcomes(timing.timeout, working('a'), done)).toEqual([])
})

test('one that ends without done waits out its grace, and is then dead', () => {
  expect(outcomes(timing.grace - 1, working('a'), exit())).toEqual([])
  expect(outcomes(timing.grace, working('a'), exit())).toEqual(['dead'])
})

test.each([
  ['released', [done, exit({ code: 1 })]],
  ['released', [exit(), done]],
  ['released', [done, exit({ code: null, ending: 'lingered' })]],
  ['parked', [said('a', 'a1', { kind: 'question', text: 'Which?' }), said('a', 'a1', { kind: 'done' }, 10), exit()]],
  ['dead', [exit({ code: null, ending: 'timeout' })]],
  ['dead', [exit({ code: null, ending: 'stall' })]],
  ['interrupted', [exit({ code: null, ending: 'stopped' })]],
  ['interrupted', [exit({ code: null, ending: 'expired' })]],
  ['runaway', [exit({ code: null, ending: 'runaway' })]],
  ['dead', [exit(), [event('shift.closing', { reason: '' })]]],
])('%s at once (case %#)', (outcome, story) => {
  expect(outcomes(0, working('a'), ...story)).toEqual([outcome])
})

test('a lease that no supervisor took is given back', () => {
  expect(outcomes(29_000, recorded('a'), granted('a', 'a1'))).toEqual([])
  expect(outcomes(30_000, recorded('a'), granted('a', 'a1'))).toEqual(['refused'])
})

test("another host's lease is not ours to judge", () => {
  expect(outcomes(0, recorded('a'), granted('a', 'a1', { host: 'gpu-box' }), spawned('a', 'a1'), done, exit())).toEqual(
    [],
  )
})

test('the second death abandons a task, once', () => {
  const once = [opened({ tasks: ['a'] }), working('a'), reaped('a', 'a1', 'dead')]
  const twice = [...once, granted('a', 'a2'), reaped('a', 'a2', 'dead')]
  const abandoned = abandon(given(...twice))

  expect(abandon(given(...once))).toEqual([])
  expect(abandoned).toEqual([event('task.abandoned', { task: 'a', reason: 'both attempts crashed; last, dead' })])
  expect(abandon(given(...twice, abandoned))).toEqual([])
})
