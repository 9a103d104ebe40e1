import fc from 'fast-check'
import { expect, test } from 'vitest'
import { excerptOf, headlineOf } from '../../../src/projections/evidence/excerpt.js'
import { hostile, outputs } from './outputs.js'

const failing = Object.entries(outputs).filter(([name]) => !name.endsWith('-passing'))
const tap = (count) => Array.from({ length: count }, (_, n) => `not ok ${n} - test ${n}\n# wrong\n`).join('')

test('an excerpt has each failure, its error and its place in the project', async () => {
  const excerpts = failing.map(([name, output]) => `## ${name}\n${excerptOf(output, 2000)}\n`)
  await expect(excerpts.join('\n')).toMatchFileSnapshot('excerpts.txt')
})

test.each([
  ['node-tap', 'adds prices: Expected values to be strictly equal: 4 !== 3'],
  ['node-tap-load', "/project/broken.test.js: Error: Cannot find module './gone'"],
  ['vitest', 'cart.test.js > cart > adds prices: AssertionError: expected 4 to be 3 // Object.is equality'],
  ['pytest', 'test_adds_prices: assert 4 == 3'],
  ['go-verbose', 'TestTotal/adds_prices: cart_test.go:6: got 4, want 3'],
  ['java', 'java.lang.IllegalStateException: no price'],
])('the headline of %s', (name, headline) => {
  expect(headlineOf(outputs[name])).toBe(headline)
})

test.each(failing)('%s reads the same with CRLF, progress lines and the noise of npm and make', (_, output) => {
  const noise = 'npm error code 1\nnpm error path /project\nmake[1]: *** [Makefile:2: test] Error 1\n'
  const noisy = `${'fetching\r\x1b[2K'.repeat(500)}${output}${noise}`.replaceAll('\n', '\r\n')
  expect(excerptOf(noisy, 2000)).toBe(excerptOf(output, 2000))
})

test('an excerpt keeps to its size and to the headline of the whole output', () => {
  const recorded = fc.constantFrom(...Object.values(outputs))
  const line = fc.oneof(
    fc.constantFrom(...Object.values(outputs).flatMap((output) => output.split('\n'))),
    fc.string({ unit: 'binary', maxLength: 600, size: 'max' }),
  )
  const shuffled = fc.array(line, { maxLength: 30, size: 'max' }).map((lines) => lines.join('\n'))
  fc.assert(
    fc.property(fc.oneof(recorded, shuffled), fc.nat(1200), (output, chars) => {
      expect(excerptOf(output, chars).length).toBeLessThanOrEqual(chars)
      expect(headlineOf(output)).toMatch(/^[^\n]{0,200}$/)
      expect(headlineOf(excerptOf(output, 250 + chars))).toBe(headlineOf(output))
    }),
    { numRuns: 300 },
  )
})

test('an unknown output gives its end', () => {
  const output = `Error: busy, retrying\n${'working\n'.repeat(100)}the disk is full\nmake: *** [all] Error 2\n`
  expect(excerptOf(output, 25)).toBe('…working\nthe disk is full')
  expect(headlineOf(output)).toBe('the disk is full')
})

test('a stack trace that a passing test logged is not the failure', () => {
  expect(excerptOf(outputs.node + outputs.mocha, 2000)).toBe(excerptOf(outputs.mocha, 2000))
})

test('the last of several stack traces comes first', () => {
  expect(headlineOf(outputs['node-read'] + outputs.node)).toBe(headlineOf(outputs.node))
})

test('tests that Vitest lists above one error each have it', () => {
  const output = ' FAIL  a.js > one\n FAIL  a.js > two\nError: no\n'
  expect(excerptOf(output, 200)).toBe('✗ a.js > one: Error: no\n✗ a.js > two: Error: no')
})

test('a long name leaves room for the error', () => {
  expect(headlineOf(`not ok 1 - ${'very '.repeat(60)}long\n# wrong`)).toMatch(/^….* very long: wrong$/)
})

test('a long error leaves room for the next failure', () => {
  const output = `not ok 1 - first\n${`# ${'diff '.repeat(50)}\n`.repeat(40)}${tap(1)}`
  expect(excerptOf(output, 1000)).toMatch(/…\n✗ test 0: wrong$/)
})

test('failures that do not fit are counted', () => {
  expect(excerptOf(tap(100_000), 60)).toBe('✗ test 0: wrong\n✗ test 1: wrong\n… and 99998 more')
})

test('hostile output is read to its end', () => {
  for (const output of hostile) expect(excerptOf(output, 500).length).toBeLessThanOrEqual(500)
})
