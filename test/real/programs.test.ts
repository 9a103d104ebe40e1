import { networkInterfaces } from 'node:os'
import { expect, test } from 'vitest'

test('the real programs have no network but loopback', () => {
  expect(Object.keys(networkInterfaces())).toEqual(['lo'])
})
