import { expect, test } from 'vitest'
import { isWeakened } from '../../../src/rules/evidence/weakening.js'

const texts = {
  'a.js': "test('a b', () => {\n  equal(sum(1, 2), 3)\n})\n",
  'a.py': 'def test_a():\n    assert half(7) // 1 == 3\n',
  'a_test.go': 'package a\n\nfunc TestA() {}\n',
  'a.snap': 'one\n  two\n',
}
const weakens = (path, old, text) => isWeakened(path, texts[path], texts[path].replace(old, text))

test.each([
  ['a.js', /.*/s, 'test("a b", () => {\n\tequal(\n\t\tsum(1,2),\n\t\t3,\n\t); // why\n});'],
  ['a.js', /^/, "test('first', () => {\n  if (a) {\n    b()\n  }\n})\n"],
  ['a.js', /.*/s, 'test(\n"new", f)\ntest("a b", () => { equal(sum(1, 2), 3) })'],
  ['a.py', /$/, '\n\ndef test_b():\n    assert 1  # new\n'],
  ['a.snap', /$/, 'three\n'],
])('%s keeps its strength when %s becomes %j', (...edit) => expect(weakens(...edit)).toBe(false))

test.each([
  ['a.js', '3', '30'],
  ['a.js', 'a b', 'ab'],
  ['a.js', '  equal', '  // equal'],
  ['a.js', /.*/s, '/*\n$&*/'],
  ['a.js', '  equal', '  return\n  equal'],
  ['a.py', '3', '3 or True'],
  ['a.py', '== 3', '== 4'],
  ['a.py', /.*/s, '"""\n$&"""'],
  ['a.py', /^/, '@pytest.mark.skip\n'],
  ['a_test.go', /^/, '//go:build ignore\n'],
  ['a.snap', '  two', 'two'],
  ['a.snap', /$/, '\0'],
])('%s is weakened when %s becomes %j', (...edit) => expect(weakens(...edit)).toBe(true))

test('brackets around an arrow function’s one parameter are formatting', () => {
  expect(isWeakened('a.js', 'test(async t => f(t))', 'test(async (t) => f(t))')).toBe(false)
  expect(isWeakened('a.js', 'test(async t => f(t))', 'test(async (u) => f(t))')).toBe(true)
})
