import { expect, test } from 'vitest'
import { parseBrief } from '../../../src/documents/brief/parse.js'
import { briefTemplate } from '../../../src/documents/templates/brief.js'
import { finishedWork } from '../../../src/rules/shift/merged-work.js'
import { carriedTerms, measuredMinutes, unfinishedTasks } from '../../../src/rules/start/carry-over.js'
import { briefOf, event, given, landed, mergeable, opened, reaped, said, working } from '../../support/story.js'

const closed = event('shift.closed', { reason: 'it was time' })
const retried = event('task.retried', { task: 'a', text: null })
const reverted = event('merge.reverted', { task: 'a', repo: 'app', commit: 'undo', pullRequest: null })
const asked = [working('a'), said('a', 'a1', { kind: 'question', text: 'Which?' }), reaped('a', 'a1', 'parked')]
const shift = (...parts) => given(opened({ tasks: ['a'] }), ...parts, closed)

test.each([
  ['never begun', true, []],
  ['cut short', true, [working('a'), reaped('a', 'a1', 'interrupted')]],
  ['sent back', true, [mergeable('a'), retried]],
  ['awaiting an answer', false, asked],
  ['awaiting review', false, [mergeable('a')]],
  ['merged', false, [mergeable('a'), landed('a')]],
  ['reverted', false, [mergeable('a'), landed('a'), reverted]],
  ['dropped', false, [mergeable('a'), event('task.dropped', { task: 'a', text: null })]],
])('a task that is %s is carried over: %s', (_what, isCarried, parts) => {
  const last = shift(...parts)
  expect(unfinishedTasks([last], last.brief)).toEqual(isCarried ? ['a'] : [])
})

test('a follow-up is carried over, though the task that it follows is not', () => {
  const last = shift(mergeable('a'), landed('a'), event('task.followed', { task: 'a', draft: 'a_more', text: 'More' }))
  expect(unfinishedTasks([last], last.brief)).toEqual(['a_more'])
})

test('a merged task’s branch may go, unless it was reverted or a later shift has it again', () => {
  const merged = [mergeable('a'), landed('a')]
  const tasksIn = (...shifts) => finishedWork(shifts).works.map(({ task }) => task)
  expect(tasksIn(shift(...merged))).toEqual(['a'])
  expect(tasksIn(shift(...merged, reverted))).toEqual([])
  expect(tasksIn(shift(...merged), shift(working('a')))).toEqual([])
})

test('every cap and exclusion of the last brief is in the next', () => {
  const terms = {
    maxWorkers: 3,
    maxSessions: 4,
    mergeCap: 2,
    tokenBudget: 1_500_000,
    costBudget: 7.5,
    reviewMinutes: 20,
    ralAllowance: { packets: 1, partition: 'short', cpuHours: 2.5 },
    exclude: { paths: ['draft/a b.md'], epics: ['one', 'two'], tags: ['slow'] },
    lanes: ['any', 'gpu'],
    workerMode: 'dontAsk',
    workerBackend: 'codex',
  }
  const { dispatched, reviewAt } = briefOf()
  const start = { slot: 'next', dispatched, reviewAt, tasks: ['a'], candidates: [] }
  const text = briefTemplate({ ...start, ...carriedTerms(briefOf(terms), 9) })
  expect(parseBrief(text, { defaultDispatched: dispatched })).toMatchObject({
    brief: { ...terms, stack: true },
    warnings: [],
  })
})

test('sessions that the person did not choose grow with the tasks', () => {
  expect(carriedTerms(briefOf({ tasks: ['a'], maxSessions: 6 }), 9).maxSessions).toBe(20)
})

test('a review is measured by its sittings, and not by the hours between them', () => {
  const at = (...minutes) => minutes.map((count) => count * 60_000)
  expect([at(), at(0), at(0, 2, 5), at(0, 4, 600, 601)].map(measuredMinutes)).toEqual([0, 1, 6, 7])
})
