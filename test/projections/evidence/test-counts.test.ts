import { expect, test } from 'vitest'
import { testCountsOf } from '../../../src/projections/evidence/test-counts.js'
import { hostile, outputs } from './outputs.js'

test.each([
  ['node-tap', 1, 2, 2],
  ['node-spec', 1, 2, 2],
  ['jest', 1, 2, 1],
  ['jest-passing', 1, 0, 3],
  ['vitest', 1, 2, 1],
  ['vitest-load', 0, 0, 0],
  ['mocha', 1, 2, 1],
  ['mocha-passing', 1, 0, 0],
  ['pytest', 1, 2, 2],
  ['pytest-no-tb', 1, 2, 2],
  ['pytest-passing', 1, 0, 0],
  ['cargo', 2, 2, 1],
  ['surefire', 1, 2, 1],
])('%s: %i passed, %i failed, %i skipped', (name, passed, failed, skipped) => {
  expect(testCountsOf(outputs[name])).toEqual({ passed, failed, skipped })
})

test('the summaries of workspaces are summed', () => {
  expect(testCountsOf(outputs['jest-passing'] + outputs.jest + outputs.mocha)).toEqual({
    passed: 3,
    failed: 4,
    skipped: 5,
  })
})

test('a failed hook, subtest or import adds no test, so mending it takes none away', () => {
  expect(testCountsOf(outputs['mocha-hook'])).toEqual({ passed: 1, failed: 0, skipped: 0 })
  expect(testCountsOf(outputs['pytest-subtests'])).toEqual({ passed: 0, failed: 1, skipped: 0 })
  expect(testCountsOf(outputs['pytest-collect'])).toEqual({ passed: 0, failed: 0, skipped: 0 })
})

test('a runner that would give no count when it passes gives none when it fails', () => {
  const quietMaven = outputs.surefire.replace(/^\[INFO\].*\n/gm, '')
  expect([outputs.go, quietMaven].map(testCountsOf)).toEqual([undefined, undefined])
})

test('there are no counts without a summary', () => {
  for (const output of ['', outputs.tsc, outputs.node, ...hostile]) expect(testCountsOf(output)).toBeUndefined()
})
