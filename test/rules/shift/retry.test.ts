// tests safeguards: retries
import { describe, expect, test } from 'vitest'
import { movesOf } from '../../../src/rules/merge/moves.js'
import {
  event,
  finished,
  given,
  granted,
  hasPendingWork,
  hasSteps,
  host,
  mergeable,
  opened,
  reaped,
  recorded,
  start,
} from '../../support/story.js'

const open = opened({ tasks: ['a'], mergeCap: 1 })
const next = (shift, after = 0) => movesOf(shift, host, start + after).map(({ move }) => move.kind)
const thrice = (make) => [1, 2, 3].flatMap(make)

describe.each([
  [{ reason: 'unexpected EOF', code: 'gh' }, true],
  [{ reason: 'Connection reset by peer', code: 'git' }, true],
  [{ reason: "GitHub's rate limit is reached", code: 'rate-limited' }, true],
  [{ reason: 'No space left on device', code: 'setup-failed' }, true],
  [{ reason: 'npm is not there', code: 'no-program' }, false],
  [{ reason: 'words that nobody has seen before' }, true],
  [{ reason: 'Permission denied (publickey)', code: 'git-login' }, false],
  [{ reason: 'main is protected', code: 'push-refused' }, false],
])('after %j', (cause, passes) => {
  test('a task that cannot start keeps the shift open, unless that is known to be permanent', () => {
    const starts = thrice((turn) => [...granted('a', `a${turn}`), ...reaped('a', `a${turn}`, 'refused', cause)])
    const resting = event('lease.refused', { task: 'a', host, code: 'spawn-refused', reason: cause.reason })
    const shift = given(open, recorded('a'), starts, resting)
    expect(hasPendingWork(shift)).toBe(passes)
    expect([4999, 5000].map((after) => hasSteps(shift, host, start + after))).toEqual([false, true])
  })

  test('a step that keeps failing goes to the person only then', () => {
    const failed = () => event('closeout.failed', { task: 'a', step: 'seal', ...cause })
    const shift = given(open, finished('a'), thrice(failed))
    expect([next(shift), next(shift, 45_000)]).toEqual([[passes ? 'wait' : 'hold'], ['seal']])
  })

  test('so does a merge whose Mind cannot be written, and one failure is never enough', () => {
    const failed = () => event('mind.failed', { ...cause, commit: null })
    expect(next(given(open, mergeable('a'), failed()))).toEqual(['wait'])
    expect(next(given(open, mergeable('a'), thrice(failed)))).toEqual([passes ? 'wait' : 'hold'])
  })
})

test('failures that passed use up none of a permanent one’s tries', () => {
  const failed = (code) => event('closeout.failed', { task: 'a', step: 'seal', reason: code, code })
  const after = (...codes) => next(given(open, finished('a'), codes.map(failed)))
  expect(after('git', 'git', 'git-login', 'git-login')).toEqual(['wait'])
  expect(after('git-login', 'git', 'git-login', 'git-login')).toEqual(['hold'])
})

test.each([
  [undefined, 'wait'],
  ['no-program', 'hold'],
])('an unreadable Heart with the code %s means %s, and is not read again at once', (code, kind) => {
  const unreadable = () => event('heart.read', { verdict: 'UNREADABLE', reasons: ['no answer'], code })
  const ended = event('tick.ended', { tick: 't', host, action: 'ticked', reason: '', spawned: [] })
  const shift = given(opened({ tasks: ['a'], mergeCap: 1 }, { heart: true }), mergeable('a'), thrice(unreadable), ended)
  expect(next(shift)).toEqual([kind])
})
