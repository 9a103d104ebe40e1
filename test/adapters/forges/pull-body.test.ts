import { expect, test } from 'vitest'
import { withProof } from '../../../src/adapters/forges/pull-body.js'

test('a packet is replaced where it stands, though GitHub’s editor has changed its line endings', () => {
  const body = `Above\n${withProof('', 'old\npacket')}\nBelow`.replaceAll('\n', '\r\n')
  expect(withProof(body, 'new $&')).toBe(`Above\r\n${withProof('', 'new $&')}\r\nBelow`)
})

test('a packet that a person has edited stays, and is not added to again', () => {
  const edited = withProof('', 'old').replace('old', 'old, and I disagree')
  expect(withProof(withProof(edited, 'new'), 'newer')).toBe(`${withProof('', 'newer')}\n\n${edited}`)
})

test('a person’s words are not cut to make room', () => {
  expect(() => withProof('x'.repeat(65_536), 'new')).toThrow('no room')
})
