import { expect, test } from 'vitest'
import { withShortStacks } from '../../src/text/stack-trace.js'

const frames = (count) => Array.from({ length: count }, (_, index) => `    at step (src/a.js:${index}:1)\n`).join('')

test('a deep stack keeps its error and its first frames, and a usual one is left whole', () => {
  expect(withShortStacks(`Error: no\n${frames(90)}done`)).toBe(`Error: no\n${frames(10)}    … 80 more frames\ndone`)
  expect(withShortStacks(`Error: no\n${frames(11)}`)).toBe(`Error: no\n${frames(11)}`)
})
