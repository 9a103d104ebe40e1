import { expect, test } from 'vitest'
import { clip, clipStart } from '../../src/text/printable.js'

test('a cut never splits a character in two', () => {
  expect([clip('😀😀😀', 4), clip('😀😀😀', 5)]).toEqual(['😀…', '😀😀…'])
  expect([clipStart('😀😀😀', 4), clipStart('😀😀😀', 5)]).toEqual(['…😀', '…😀😀'])
})
