import fc from 'fast-check'
import { expect, test } from 'vitest'
import { clone } from '../../src/store/clone.js'

test('a clone is what `structuredClone` would give', () => {
  const anything = fc.anything({
    withMap: true,
    withSet: true,
    withDate: true,
    withTypedArray: true,
    key: fc.constantFrom('a', 'b', '__proto__'),
  })
  fc.assert(fc.property(anything, (value) => void expect(clone(value)).toEqual(structuredClone(value))))
})

test('what was one object is one object in a clone, and not the original', () => {
  const merge = { heads: ['a'] }
  const copy = clone({ merges: [merge], tasks: new Map([['a', { merge }]]) })
  expect(copy.merges[0]).toBe(copy.tasks.get('a').merge)
  expect(copy.merges[0].heads).not.toBe(merge.heads)
})
