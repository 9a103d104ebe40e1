import { expect, test } from 'vitest'
import { standingsOf } from '../../src/projections/standing.js'
import { event, given, host, opened } from '../support/story.js'

test('under a STOP, a task no longer waits for a free worker', () => {
  const busy = event('lease.refused', { task: 'a', host, code: 'max-workers', reason: 'all are busy' })
  const shift = given(opened({ tasks: ['a'] }), busy, event('shift.stopped', { host, by: 'command', kill: true }))

  expect(standingsOf(shift)).toEqual([{ id: 'a', state: 'waiting', reason: 'the shift is stopped' }])
})
