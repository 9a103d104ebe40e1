import { expect, test } from 'vitest'
import { findingsOf } from '../../../src/projections/digest/findings.js'
import { staleDescriptions } from '../../../src/rules/merge/describe.js'
import { controlled, event, given, host, landed, mergeable, opened, openedForEvidence } from '../../support/story.js'

const on = { task: 'a', repo: 'app' }
const pullRequest = { number: 1, url: 'https://github.example/pull/1' }
const proposed = [...mergeable('a'), event('branch.pushed', { ...on, head: 'a-head', remote: 'origin', pullRequest })]
const shiftOf = (...parts) => given(openedForEvidence({ tasks: ['a'] }), proposed, ...parts)
const stale = (...parts) => staleDescriptions(shiftOf(...parts), host)
const held = (waiting) => event('merge.refused', { task: 'a', code: 'checks-pending', reason: 'why', waiting })

test('a pull request is described once it has merged or is held, and never while it may yet merge', () => {
  expect([stale(), stale(held(true)), stale(held(false)), stale(landed('a'))]).toEqual([[], [], [on], [on]])
  expect(staleDescriptions(given(opened({ tasks: ['a'] }), proposed, landed('a')), host)).toEqual([])
})

test('a failure is told, and not tried again until there is more evidence', () => {
  const failed = [
    ...landed('a'),
    event('pull.described', { ...on, asOf: shiftOf(landed('a')).head.seq, failure: '502' }),
  ]
  expect(findingsOf(shiftOf(failed))).toContainEqual(expect.objectContaining({ kind: 'pull-request', task: 'a' }))
  expect([stale(failed), stale(failed, controlled('a'))]).toEqual([[], [on]])
})
