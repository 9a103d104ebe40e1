import { expect, test } from 'vitest'
import { isWithin } from '../../../src/adapters/agents/program.js'

test.each([
  ['2.1.358', true],
  ['2.1.1000', true],
  ['2.1.99', false],
  ['2.10.400', false],
  ['2.2.0', false],
  ['3.1.358', false],
  ['2.1.359-alpha.1', false],
])('with 2.1.358 tested, %s counts as tested: %s', (found, expected) => {
  expect(isWithin('2.1.358', found)).toBe(expected)
})
