import { describe, expect, test } from 'vitest'
import { movesOf } from '../../src/rules/close-out/moves.js'
import { hasFuture } from '../../src/rules/outlook.js'
import { event, finished, given, host, mergeable, opened, start } from '../support/story.js'

const open = opened({ tasks: ['a'], mergeCap: 1 })
const next = (shift, after = 0) => movesOf(shift, host, start + after).map(({ move }) => move.kind)

describe.each([
  ['ssh: Could not resolve hostname example.org: Temporary failure in name resolution', true],
  ['ssh: connect to host example.org port 22: Network is unreachable', true],
  ['error connecting to api.github.com', true],
  ['git@example.org: Permission denied (publickey).', false],
  ["fatal: unable to access 'https://example.org/app/': The requested URL returned error: 503", true],
  ['HTTP 502: Bad Gateway (https://example.org/graphql)', true],
  ["fatal: unable to access 'https://example.org/app/': The requested URL returned error: 403", false],
  ['GraphQL: Could not resolve to a Repository', false],
])('after "%s"', (reason, passes) => {
  test('a task that cannot start keeps the shift open only through an outage', () => {
    expect(hasFuture(given(open, event('lease.refused', { task: 'a', host, code: 'spawn-refused', reason })))).toBe(
      passes,
    )
  })

  test('a step that keeps failing goes to the person, unless it is an outage', () => {
    const failed = event('closeout.failed', { task: 'a', step: 'seal', reason })
    const shift = given(open, finished('a'), failed, failed, failed)
    expect([next(shift), next(shift, 600_000)]).toEqual([[passes ? 'wait' : 'hold'], ['seal']])
  })

  test('so does a merge whose Mind cannot be written', () => {
    const shift = given(open, mergeable('a'), event('mind.failed', { reason, commit: null }))
    expect(next(shift)).toEqual([passes ? 'wait' : 'hold'])
  })
})
