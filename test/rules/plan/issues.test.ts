import { expect, test } from 'vitest'
import { proofMarkdownOf } from '../../../src/projections/digest/proof-markdown.js'
import { parentStatusOf } from '../../../src/projections/merge/stack.js'
import { movesOf } from '../../../src/rules/merge/moves.js'
import { issuesToClose, recordWithdrawn, refuseWithdrawn } from '../../../src/rules/plan/issues.js'
import { event, given, host, landed, mergeable, openedForEvidence } from '../../support/story.js'

const issue = 'https://github.com/acme/app/issues/4'
const on = { task: 'a', repo: 'app' }
const shiftOf = (...parts) =>
  given(openedForEvidence({ tasks: ['a'] }), mergeable('a', { importedFrom: issue, tier: 'judge' }), ...parts)
const closed = event('blocker.seen', { blocker: issue, closed: true })

test('finished work whose issue is closed is held, and gets no further session', () => {
  const shift = shiftOf(closed)
  expect(movesOf(shift, host, Date.parse(shift.at))).toMatchObject([
    { move: { kind: 'hold', refusal: { code: 'issue-closed' } } },
  ])
  const held = shiftOf(recordWithdrawn(shiftOf(), 'a'))
  expect([parentStatusOf(held, 'a').state, recordWithdrawn(held, 'a')]).toEqual(['undone', []])
})

test('an issue that its own merge closed does not withdraw the task once that is reverted', () => {
  const reverted = event('merge.reverted', { ...on, commit: 'undo', pullRequest: null })
  const shift = shiftOf(landed('a', 'person'), closed, reverted)
  expect([refuseWithdrawn(shift, shift.tasks.get('a').document), issuesToClose(shift)]).toEqual([undefined, []])
})

test('an issue is closed after the merge, and only a person’s command tries again', () => {
  const due = (...parts) => [false, true].map((again) => issuesToClose(shiftOf(...parts), again).length)
  const tried = (failure) => [...landed('a', 'person'), event('issue.closed', { task: 'a', issue, failure })]
  expect([due(), due(landed('a', 'person')), due(tried('502')), due(tried(null))].join(' ')).toBe('0,0 1,1 0,1 0,0')
})

test.each([
  ['https://github.com/acme/app/pull/5', 'acme/app#4'],
  ['https://mirror.example/acme/app/pulls/5', issue],
])('the pull request %s closes %s', (url, named) => {
  const pullRequest = { number: 5, url }
  const shift = shiftOf(event('branch.pushed', { ...on, head: 'a-head', remote: 'origin', pullRequest }))
  expect(proofMarkdownOf(shift, shift.tasks.get('a'), { isPublic: true })).toContain(`\nCloses ${named}\n`)
  expect(proofMarkdownOf(shift, shift.tasks.get('a'))).not.toContain('Closes')
})
