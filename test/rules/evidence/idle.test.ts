import { expect, test } from 'vitest'
import { idleRequests, mustGiveWay } from '../../../src/rules/evidence/idle.js'
import { hunksRequest } from '../../../src/rules/evidence/requests.js'
import {
  event,
  finished,
  gathering,
  given,
  holder,
  host,
  landed,
  reaped,
  reserved,
  seen,
  start,
  working,
} from '../../support/story.js'
import { again, nextMove, open, proven } from './stories.js'

const merged = (files) => [...proven(files), ...reserved('a'), ...landed('a')]
const held = (code, waiting) => [event('merge.refused', { task: 'a', code, reason: code, waiting })]
const refused = (task, code) => [event('lease.refused', { task, host, code, reason: code })]
const tried = (lease, outcome) => [...gathering('a', 'hunks', { lease }), ...reaped('a', lease, outcome)]
const alone = open({}, { tasks: ['a', 'b'], maxWorkers: 1 })

test.each([
  ['once it has merged', true, [merged()]],
  ['once it is the person’s', true, [proven(), held('merge-cap', false)]],
  ['after they gave way', true, [merged(), tried('h1', 'interrupted')]],
  ['while it could merge', false, [proven(), seen('a')]],
  ['while it waits to merge', false, [proven(), held('checks-pending', true)]],
  ['while no worker is idle', false, [merged(), working('b')]],
  ['between two steps of another close-out', false, [merged(), finished('b')]],
  ['a second time', false, [merged(), tried('h1', 'released')]],
  ['when it changes no code', false, [merged({ codeFiles: 0 })]],
  ['when its witness fails anyway', false, [proven(), again('witness', false), held('repair-limit', false)]],
])('a change’s hunks are undone %s: %s', (_when, isAsked, story) => {
  const requests = idleRequests(given(alone, ...story), host, start)
  expect(requests.map(({ gathers, session }) => [gathers, session])).toEqual(isAsked ? [['hunks', false]] : [])
})

test.each([
  ['to a task that needs their worker', true, [refused('b', 'max-workers')]],
  ['to their own task', true, [[event('task.retried', { task: 'a', text: null })], refused('a', 'leased')]],
  ['at review-at', true, [], 3 * 3_600_000],
  ['to a task that something else holds', false, [refused('b', 'max-sessions')]],
  ['to nothing', false, []],
])('hunks give way %s: %s', (_when, gives, story, after = 0) => {
  const shift = given(alone, proven(), held('merge-cap', false), gathering('a', 'hunks'), ...story)
  expect(mustGiveWay(shift, shift.leases.get('a-hunks'), start + after)).toBe(gives)
})

test('a recheck’s hunks give way too while the grant lasts, and it does not try them again', () => {
  const asked = [event('recheck.requested', { task: 'a', holder: holder() })]
  const story = [alone, proven(), asked, gathering('a', 'hunks', { cause: 'person' })]
  const gives = (shift, after = 0) => mustGiveWay(shift, shift.leases.get('a-hunks'), start + after)
  const crowded = given(...story, refused('b', 'max-workers'))
  expect([gives(given(...story)), gives(crowded), gives(crowded, 3 * 3_600_000)]).toEqual([false, true, false])
  const wanted = (shift) => hunksRequest(shift, shift.tasks.get('a'))?.gathers
  expect(wanted(given(alone, proven(), asked))).toBe('hunks')
  expect(wanted(given(...story, reaped('a', 'a-hunks', 'interrupted')))).toBeUndefined()
})

test('a change merges while its hunks are being undone', () => {
  expect(nextMove(open(), proven(), held('forge-rules', true), gathering('a', 'hunks'), seen('a'))).toBe('merge')
})
