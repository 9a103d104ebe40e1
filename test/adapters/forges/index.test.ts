// tests safeguards: forges
import { describe, expect, test } from 'vitest'
import { forgeOf } from '../../../src/adapters/forges/index.js'
import { testForge } from './contract.js'

test('an unknown forge is refused by name', () => {
  expect(() => forgeOf({ name: 'app', forge: 'constructor' })).toThrow(
    'forge must be git, github or gitea, not "constructor"',
  )
})

describe('git with no remote', () => testForge({ forge: 'git', remote: false }))
describe('git', () => testForge({ forge: 'git', remote: true }))
