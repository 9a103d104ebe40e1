import { readFileSync } from 'node:fs'
import { transformSync } from 'esbuild'
import { expect, test } from 'vitest'
import { without } from './remove.js'
import { markers, safeguards, testMarkers } from './safeguards.js'

const namesOf = (items) => items.map(({ name }) => name).sort()
const compiled = (source) => transformSync(source, { loader: 'ts' }).code

test('each listed safeguard is marked once in the source, and each marker is listed', () => {
  expect(namesOf(markers)).toEqual(namesOf(safeguards))
})

test('each group has tests that are marked for it, and each such marker names a group', () => {
  const groups = safeguards.filter(({ tests }) => tests).map(({ group }) => group)
  expect(new Set(namesOf(testMarkers))).toEqual(new Set(groups))
})

test.each(safeguards)('$name can still be removed', (safeguard) => {
  const source = readFileSync(safeguard.file, 'utf8')
  expect(compiled(without(safeguard, source))).not.toBe(compiled(source))
})

test.each([
  ['', 'if (a && b) stop()', '', 'if (X) stop()'],
  ['', 'const isNew = (it) => it > 1', '', 'const isNew = (it) => X'],
  ['', 'await sync()', '\nact()', 'X'],
  ['const é = (\n', 'first() ??', ' second())', 'X ??'],
  ['const é = first() ??\n', 'second() ??', ' third()', 'X ??'],
])('a removal takes the guard and nothing else: %s%s', (before, guard, after, left) => {
  const marked = (code) => `${before}// safeguard: it\n${code}${after}`
  expect(without({ name: 'it', leave: 'X' }, marked(guard))).toBe(marked(left))
})
