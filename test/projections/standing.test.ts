import { expect, test } from 'vitest'
import { standingsOf } from '../../src/projections/standing.js'
import { event, finished, given, host, opened } from '../support/story.js'

const busy = event('lease.refused', { task: 'a', host, code: 'max-workers', reason: 'all are busy' })
const stopped = event('shift.stopped', { host, by: 'command', kill: true })

test('under a STOP, a task no longer waits for a free worker', () => {
  const shift = given(opened({ tasks: ['a'] }), busy, stopped)

  expect(standingsOf(shift)).toEqual([{ id: 'a', state: 'waiting', reason: 'the shift is stopped' }])
})

test('nor does one that is to run again', () => {
  const story = [opened({ tasks: ['a'] }), finished('a'), event('task.retried', { task: 'a', text: null }), busy]

  expect(standingsOf(given(...story))[0].reason).toBe('sent back by a person; all are busy')
  expect(standingsOf(given(...story, stopped))[0].reason).toBe('sent back by a person; the shift is stopped')
})
