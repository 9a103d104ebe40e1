import { expect, test } from 'vitest'
import { endingOf } from '../../../src/rules/lease/reap.js'
import { given, opened, said, start, timing, working } from '../../support/story.js'

test.each([
  [120_000, 119_999, undefined],
  [120_000, 120_000, 'lingered'],
  [0, 2999, undefined],
  [0, 3000, 'lingered'],
])('with a grace of %i ms, %i ms after `done` the ending is %s', (grace, lingering, ending) => {
  const shift = given(opened({ tasks: ['a'] }), working('a'), said('a', 'a1', { kind: 'done' }))
  expect(endingOf(shift, shift.leases.get('a1'), { ...timing, grace }, lingering, start)).toBe(ending)
})
