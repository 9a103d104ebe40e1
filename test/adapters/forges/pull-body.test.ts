import { expect, test } from 'vitest'
import { withPacket } from '../../../src/adapters/forges/pull-body.js'

test('a packet is replaced where it stands, though GitHub’s editor has changed its line endings', () => {
  const body = `Above\n${withPacket('', 'old\npacket')}\nBelow`.replaceAll('\n', '\r\n')
  expect(withPacket(body, 'new $&')).toBe(`Above\r\n${withPacket('', 'new $&')}\r\nBelow`)
})

test('a packet that a person has edited stays, and is not added to again', () => {
  const edited = withPacket('', 'old').replace('old', 'old, and I disagree')
  expect(withPacket(withPacket(edited, 'new'), 'newer')).toBe(`${withPacket('', 'newer')}\n\n${edited}`)
})

test('a person’s words are not cut to make room', () => {
  expect(() => withPacket('x'.repeat(65_536), 'new')).toThrow('no room')
})
