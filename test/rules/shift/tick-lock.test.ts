// tests safeguards: tick lock
import { expect, test } from 'vitest'
import { limits } from '../../../src/limits.js'
import { claimLock, holdsLock } from '../../../src/rules/shift/tick-lock.js'
import { given, holder, host, opened, start } from '../../support/story.js'

const rival = { tick: 'u', holder: holder(2) }

test('a held lock makes a second tick back off', () => {
  expect(claimLock(given(opened()), rival, undefined, start + limits.tickClaimMs - 1)).toEqual([])
})

test.each([
  ['dead', 't', start],
  ['stale', undefined, start + limits.tickClaimMs],
  ['dated in the future', undefined, start - 60_000],
])('a claim that is %s is taken over', (_why, deadTick, now) => {
  expect(claimLock(given(opened()), rival, deadTick, now)).toEqual([{ type: 'tick.started', data: rival }])
})

test('only the tick that made a current claim holds the lock', () => {
  const holds = (tick, now) => holdsLock(given(opened()), host, tick, now)
  expect([holds('t', start), holds('u', start), holds('t', start + limits.tickClaimMs)]).toEqual([true, false, false])
})
