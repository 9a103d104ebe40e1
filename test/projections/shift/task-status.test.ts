import { expect, test } from 'vitest'
import { statusOf } from '../../../src/projections/shift/status.js'
import { taskStatusesOf } from '../../../src/projections/shift/task-status.js'
import { event, exited, finished, given, granted, host, opened, said, working } from '../../support/story.js'

const busy = event('lease.refused', { task: 'a', host, code: 'max-workers', reason: 'all are busy' })
const stopped = event('shift.stopped', { host, by: 'command', kill: true })

test('under a STOP, a task no longer waits for a free worker', () => {
  const shift = given(opened({ tasks: ['a'] }), busy, stopped)

  expect(taskStatusesOf(shift)).toEqual([{ id: 'a', state: 'waiting', reason: 'the shift is stopped' }])
})

test('nor does one that is to run again', () => {
  const story = [opened({ tasks: ['a'] }), finished('a'), event('task.retried', { task: 'a', text: null }), busy]

  expect(taskStatusesOf(given(...story))[0].reason).toBe('sent back by a person; all are busy')
  expect(taskStatusesOf(given(...story, stopped))[0].reason).toBe('sent back by a person; the shift is stopped')
})

test.each([
  ['waiting', 'its worker has ended', [working('a')], 'a1'],
  ['waiting', 'its worker said done and has ended', [working('a'), said('a', 'a1', { kind: 'done' })], 'a1'],
  ['done', 'its witness has ended', [finished('a'), granted('a', 'a2', { role: 'witness' })], 'a2'],
])('a session that exits under a STOP no longer shows as running: %s, %s', (state, ended, story, lease) => {
  const { tasks, caps } = statusOf(given(opened({ tasks: ['a'] }), ...story, stopped, exited('a', lease)))

  expect(tasks).toMatchObject([{ id: 'a', state, reason: `${ended}; the shift is stopped` }])
  expect(caps.workers.used).toBe(0)
})
