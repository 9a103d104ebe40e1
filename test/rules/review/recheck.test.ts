import { expect, test } from 'vitest'
import { refuseCaps } from '../../../src/rules/lease/guards.js'
import { endingOf } from '../../../src/rules/lease/reap.js'
import { movesOf } from '../../../src/rules/merge/moves.js'
import { decideRecheck, grantRecheck, leftToAgents, refuseEvidence } from '../../../src/rules/review/recheck.js'
import {
  event,
  finished,
  given,
  holder,
  host,
  judged,
  landed,
  mergeable,
  opened,
  published,
  seen,
  start,
  timing,
  working,
} from '../../support/story.js'

const open = opened({ tasks: ['a', 'b'], maxWorkers: 1 })
const asked = event('recheck.requested', { task: 'a', holder: holder() })
const over = event('recheck.ended', { task: 'a' })
const closing = event('shift.closing', { reason: 'review-at came' })
const closed = [closing, event('shift.closed', closing.data)]
const killed = event('shift.stopped', { host, by: 'command', kill: true })
const checked = (fields) => [...finished('a', fields), ...published('a', { checkedBy: 'command' }), ...seen('a')]
const ready = mergeable('a')

test.each([
  ['a held change', [ready], undefined],
  ['one of a closed shift', [ready, closed], undefined],
  ['one that was rechecked before', [ready, asked, over], undefined],
  ['no change', [finished('a'), event('work.sealed', { task: 'a', heads: [], changes: [] })], undefined],
  ['one that is being rechecked', [ready, asked], 'leased'],
  ['one with a worker', [working('a')], 'leased'],
  ['a merged one', [ready, landed('a')], 'merged'],
  ['a conflict', [ready, seen('a', { conflicts: ['x'] })], 'conflict'],
  ['a closed branch', [ready, seen('a', { state: 'closed' })], 'closed'],
  ['a task that never ran', [], 'not-started'],
])('a request about %s', (_case, story, code) => {
  expect(decideRecheck(given(open, ...story), 'a', holder()).code).toBe(code)
})

test.each([
  ['the check first', [checked(), asked], 'check'],
  ['the witness, even after a red check', [checked(), asked, judged('a', 'check', false)], 'witness'],
  ['what had passed before', [ready, asked], 'witness'],
  ['the same after the close, which ended a stop', [ready, killed, closed, asked], 'witness'],
  ['no agent', [checked({ witness: 'It reads well' }), asked, judged('a', 'check')], undefined],
  ['nothing unasked', [checked()], undefined],
  ['nothing once it has ended', [checked(), asked, over], undefined],
  ['nothing under a STOP', [ready, asked, killed], undefined],
  ['nothing while the shift closes', [ready, asked, closing], undefined],
  ['nothing beyond max-workers', [ready, working('b'), asked], undefined],
])('a recheck leases %s', (_case, story, role) => {
  const [granted] = grantRecheck(given(open, ...story), 'a', host, 'again')
  expect(granted?.data).toEqual(role && expect.objectContaining({ role, cause: 'person', agent: null, tick: null }))
})

test('the watcher leaves a rechecked task alone, and keeps it a place', () => {
  const hold = event('merge.refused', { task: 'a', code: 'repair-limit', reason: 'red', waiting: false })
  const during = given(open, checked(), hold, asked)
  expect([movesOf(during, host, start), refuseCaps(during, false)?.code]).toEqual([[], 'max-workers'])
  expect(movesOf(given(open, checked(), hold, asked, over), host, start)).toMatchObject([{ move: { kind: 'lease' } }])
})

test('its lease outlives the late window', () => {
  const story = [open, ready, killed, closed, asked]
  const shift = given(...story, grantRecheck(given(...story), 'a', host, 'again'))
  expect(endingOf(shift, shift.leases.get('again'), timing, 0, start + 1e9)).toBeUndefined()
})

test.each([
  [undefined, [ready], []],
  ['step-failed', [ready, asked], []],
  ['behind', [ready, seen('a', { behind: true })], []],
  ['checks-pending', [ready, seen('a', { checks: 'pending' })], []],
  [undefined, [checked({ witness: 'It reads well' }), judged('a', 'check')], ['witness']],
  ['unproven', [finished('a', { witness: null }), published('a', { checkedBy: 'nobody' })], []],
])('the evidence has %s against it', (code, story, notRun) => {
  const shift = given(open, ...story)
  const task = shift.tasks.get('a')
  expect([refuseEvidence(shift, task)?.code, leftToAgents(shift, task)]).toEqual([code, notRun])
})
