import { expect, test } from 'vitest'
import { wrapped } from '../../../src/cli/views/layout.js'

const item = '  - Not checked: paths with a drive letter, and a checkout on a shared network folder'

test('prose is broken between words, under its own indent', () => {
  expect(wrapped(`Claim\n\n${item}`, 50).split('\n')).toEqual([
    'Claim',
    '',
    '  - Not checked: paths with a drive letter, and a',
    '    checkout on a shared network folder',
  ])
})

test('a pipe gets whole lines, and a command stays whole to be copied', () => {
  const revert = '  - Revert: shiftledger revert fix_the_parser --shift 2026-11-04-am'
  expect(wrapped(revert, 50)).toBe(revert)
  expect(wrapped(item)).toBe(item)
})
