// tests safeguards: unwanted tasks
import { expect, test } from 'vitest'
import { promptPlaceholder } from '../../../src/events/task.js'
import { proofMarkdownOf } from '../../../src/projections/digest/proof-markdown.js'
import { refuseLease } from '../../../src/rules/lease/guards.js'
import { endingOf } from '../../../src/rules/lease/reap.js'
import { refusePlaceholder } from '../../../src/rules/plan/eligibility.js'
import {
  awaitedIssues,
  issuesToClose,
  issuesToReopen,
  refuseWithdrawn,
  tasksToWithdraw,
} from '../../../src/rules/plan/issues.js'
import {
  event,
  given,
  granted,
  host,
  landed,
  mergeable,
  openedForEvidence,
  seen,
  start,
  taskOf,
  timing,
} from '../../support/story.js'

const issue = 'https://github.com/acme/app/issues/4'
const on = { task: 'a', repo: 'app' }
const shiftOf = (...parts) =>
  given(openedForEvidence({ tasks: ['a'] }), mergeable('a', { importedFrom: issue, tier: 'judge' }), ...parts)
const closed = event('blocker.seen', { blocker: issue, closed: true })

const pushed = (pullRequest) => event('branch.pushed', { ...on, head: 'a-head', remote: 'origin', pullRequest })

test('finished work whose issue is closed gets no lease, and is dropped once a poll has found no merge', () => {
  const shift = shiftOf(closed)
  const request = { task: 'a', role: 'work', cause: 'repair', heads: [], remark: null, session: true }
  const asked = { request, task: shift.tasks.get('a').document, host, agent: null }
  expect(refuseLease(shift, asked, start)).toMatchObject({ code: 'issue-closed' })
  const due = (...parts) => tasksToWithdraw(shiftOf(closed, ...parts)).length
  const dropped = event('task.dropped', { task: 'a', text: null })
  const broughtBack = [dropped, event('task.retried', { task: 'a', text: null })]
  expect([due(), due(seen('a')), due(landed('a', 'person')), due(seen('a'), dropped), due(broughtBack)]).toEqual([
    0, 1, 0, 0, 0,
  ])
})

test('its worker is ended, unless the merge of its pull request may be what closed the issue', () => {
  const ending = (pullRequest) => {
    const shift = shiftOf(pushed(pullRequest), granted('a', 'a2', { cause: 'repair' }), closed)
    return endingOf(shift, shift.leases.get('a2'), timing, 0, start)
  }
  expect([ending(null), ending({ number: 5, url: 'u' })]).toEqual(['stopped', undefined])
})

test('the issue of a task that is sent back is still watched, and its closing drops the task with its pull request', () => {
  const sentBack = [pushed({ number: 5, url: 'u' }), event('task.retried', { task: 'a', text: null })]
  expect(awaitedIssues(shiftOf(sentBack))).toEqual([{ task: 'a', issue }])
  expect([shiftOf(sentBack), shiftOf(sentBack, closed)].map(tasksToWithdraw)).toEqual([[], [{ task: 'a', issue }]])
})

test('a task does not run until its prompt is written', () => {
  const refused = (more) => refusePlaceholder(taskOf('a', { text: `## Task\n\n${promptPlaceholder}\n${more}` }))?.code
  expect([refused(''), refused('Fix it.')]).toEqual(['placeholder', undefined])
})

test('an issue that its own merge closed is reopened once after a revert, and withdraws nothing', () => {
  const reverted = event('merge.reverted', { ...on, commit: 'undo', pullRequest: null })
  const shift = shiftOf(landed('a', 'person'), closed, reverted)
  expect([refuseWithdrawn(shift, shift.tasks.get('a').document), issuesToClose(shift)]).toEqual([undefined, []])
  const tried = shiftOf(landed('a', 'person'), reverted, event('issue.reopened', { task: 'a', issue, failure: '502' }))
  expect([issuesToReopen(shift), issuesToReopen(tried)]).toEqual([[{ task: 'a', issue }], []])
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
  const shift = shiftOf(pushed(pullRequest))
  expect(proofMarkdownOf(shift, shift.tasks.get('a'), { isPublic: true })).toContain(`\nCloses ${named}\n`)
  expect(proofMarkdownOf(shift, shift.tasks.get('a'))).not.toContain('Closes')
})
