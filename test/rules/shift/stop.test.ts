import { expect, test } from 'vitest'
import { decideStop } from '../../../src/rules/shift/stop.js'
import { event, given, host, opened } from '../../support/story.js'

const stop = (by, on = host) => [event('shift.stopped', { host: on, by, kill: false })]

test.each([
  ['a new file stops the shift', [], 'shift-file', 0, ['shift.stopped']],
  ['once', [stop('home-file')], 'home-file', 0, []],
  ['its removal resumes it', [stop('shift-file')], undefined, 0, ['shift.resumed']],
  ['but not after a stop by command', [stop('command')], undefined, 0, []],
  ["nor after another host's file", [stop('shift-file', 'gpu-box')], undefined, 0, []],
  ['a look from before the stop does not lift it', [stop('shift-file')], undefined, 1, []],
  ['a look from before the resume does not renew it', [stop('command'), [event('shift.resumed')]], 'shift-file', 1, []],
])('%s', (_name, story, file, eventsSinceLook, expected) => {
  const shift = given(opened(), ...story)
  expect(decideStop(shift, { host, file, seq: shift.head.seq - eventsSinceLook }).map(({ type }) => type)).toEqual(
    expected,
  )
})
