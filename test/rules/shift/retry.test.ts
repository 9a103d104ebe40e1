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
