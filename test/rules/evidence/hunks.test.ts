import fc from 'fast-check'
import { expect, test } from 'vitest'
import { hunksOf, undoHunk } from '../../../src/rules/evidence/hunks.js'

test('a hunk starts at its first changed line in the head', () => {
  expect(hunksOf('a.js', 'a\nb\nc\nd\n', 'new\na\nB\nc\n')).toEqual([
    { line: 1, added: 1, removed: [] },
    { line: 3, added: 1, removed: ['b\n'] },
    { line: 5, added: 0, removed: ['d\n'] },
  ])
})

test.each([
  ['a.js', 'f(a,b)\n', '  f(\n a, b)\n\n', 0],
  ['a.js', 'f("a b")\n', 'f("a  b")\n', 1],
  ['a.py', 'x=1\n', 'x = 1\n\n', 0],
  ['a.py', 'x\n', '  x\n', 1],
])('in %s, from %j to %j is %i hunks that matter', (path, before, after, count) => {
  expect(hunksOf(path, before, after)).toHaveLength(count)
})

test('undoing every hunk gives the base back', () => {
  const text = fc.array(fc.constantFrom('a\n', 'b\n', 'c\r\n')).map((lines) => lines.join(''))
  fc.assert(
    fc.property(text, text, (before, after) => hunksOf('a', before, after).reduceRight(undoHunk, after) === before),
  )
})
