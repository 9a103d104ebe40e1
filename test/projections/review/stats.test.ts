import { expect, test } from 'vitest'
import { statsOf } from '../../../src/projections/review/stats.js'
import { event, given, landed, mergeable, opened, reserved, said } from '../../support/story.js'

const shiftOf = (slot, tasks, ...parts) => ({ ...given(opened({ tasks }), ...parts), slot })

const measured = shiftOf(
  '2026-11-04-am',
  ['a', 'b', 'c'],
  [...mergeable('a'), ...said('a', 'a1', { kind: 'usage', tokens: 900 }), ...reserved('a'), ...landed('a')],
  [...mergeable('b'), ...reserved('b'), ...landed('b')],
  [...mergeable('c'), ...landed('c', 'person')],
  event('merge.reverted', { task: 'b', repo: 'app', commit: 'undo', pullRequest: null }),
  event('review.recorded', { minutes: 18 }),
)
const unmeasured = shiftOf('2026-11-05-am', ['d'], mergeable('d'), landed('d', 'person'))

test('the total leaves a shift out of a ratio that it did not measure', () => {
  expect(statsOf([measured, unmeasured]).total).toEqual({
    sessions: 4,
    workersCrashed: 0,
    merges: 4,
    unattendedMerges: 2,
    reverts: 1,
    unattendedReverts: 1,
    mergedTasks: 3,
    pushes: 0,
    reviewMinutesPlanned: 12,
    reviewMinutesActual: 18,
    reviewRatio: 2,
    tokens: 900,
    costUsd: null,
    costUsdPerMergedTask: null,
    tokensPerMergedTask: 450,
  })
})

test('shifts come in the order of their slots, with null for what was not measured', () => {
  const rows = statsOf([unmeasured, measured]).shifts.map((it) => [it.slot, it.reviewRatio, it.tokensPerMergedTask])
  expect(rows).toEqual([
    ['2026-11-04-am', 2, 450],
    ['2026-11-05-am', null, null],
  ])
})

test('no shifts give no ratios', () => {
  const { shifts, total } = statsOf([])
  expect([shifts, total.merges, total.reviewRatio, total.tokensPerMergedTask]).toEqual([[], 0, null, null])
})
