// tests safeguards: lease rules
import { expect, test } from 'vitest'
import { admit } from '../../../src/rules/lease/admit.js'
import {
  agent,
  entryOf,
  event,
  exited,
  finished,
  given,
  granted,
  holder,
  host,
  opened,
  published,
  reaped,
  recorded,
  seen,
  start,
  taskOf,
  working,
} from '../../support/story.js'

const minutes = (count) => start + count * 60_000

function decide(brief, story, { now = start, tick = 't' } = {}) {
  const tasks = brief.tasks ?? ['a', 'b']
  const shift = given(opened({ tasks, ...brief }), ...story)
  const plan = tasks.map((id) => ({
    ...entryOf(id),
    task: shift.tasks.get(id)?.document ?? taskOf(id),
    repos: ['app'],
  }))
  const admission = {
    host,
    tick,
    lease: 'new',
    plan,
    earlier: new Map(),
    agents: { work: agent, witness: agent },
    tried: new Set(),
  }
  return admit(shift, admission, now)
    .filter(({ type }) => type !== 'task.recorded')
    .map(({ data }) => (data.code ? `${data.task} refused: ${data.code}` : `${data.task} ${data.role}: ${data.cause}`))
}

const died = (lease) => reaped('a', lease, 'dead')
const refusedSpawn = (lease) => [...granted('a', lease), ...reaped('a', lease, 'refused')]
const inOutage = (lease) => [
  ...granted('a', lease),
  ...exited('a', lease, { trouble: { kind: 'outage', message: 'down', until: null, unserved: true } }),
  ...reaped('a', lease, 'paused'),
]
const stopped = [event('shift.stopped', { host, by: 'command', kill: false })]
const revoked = [event('autonomy.changed', { revoked: [{ rule: 'dispatch', slot: 'eve', seq: 1, reason: 'r' }] })]

test.each([
  ['the first task in the plan is granted', {}, [], ['a work: first']],
  ['a task keeps its place through two outages', {}, [recorded('a'), ...['1', '2'].map(inOutage)], ['a work: again']],
  ['after a third, the others go first', {}, [recorded('a'), ...['1', '2', '3'].map(inOutage)], ['b work: first']],
  ['a leased task is not leased again', {}, [working('a')], ['b work: first']],
  ['a finished one is not either', { tasks: ['a'] }, [finished('a')], []],
  ['max-workers refuses the next', { maxWorkers: 1 }, [working('a')], ['b refused: max-workers']],
  ['max-sessions refuses the next', { maxSessions: 1 }, [finished('a')], ['b refused: max-sessions']],
  ['a budget of 0 starts nothing', { tasks: ['a'], tokenBudget: 0 }, [], ['a refused: token-budget']],
  ['a shadow shift starts nothing', { tasks: ['a'], shadow: true }, [], ['a refused: shadow']],
  ['a STOP starts nothing', { tasks: ['a'] }, [stopped], ['a refused: stopped']],
  ['a closing shift starts nothing', { tasks: ['a'] }, [[event('shift.closing', { reason: '' })]], []],
  ['a dead worker is dispatched once more', {}, [working('a'), died('a1')], ['a work: death']],
  [
    'but not twice',
    { tasks: ['a'] },
    [working('a'), died('a1'), granted('a', 'a2'), died('a2')],
    ['a refused: died-twice'],
  ],
  [
    'a refused spawn costs no session',
    { tasks: ['a'], maxSessions: 1 },
    [recorded('a'), refusedSpawn('x')],
    ['a work: again'],
  ],
  [
    'three in a row are given a rest',
    { tasks: ['a'] },
    [recorded('a'), ...['x', 'y', 'z'].map(refusedSpawn)],
    ['a refused: spawn-refused'],
  ],
  ['a revoked dispatch rule needs a launch', { tasks: ['a'] }, [revoked], ['a refused: needs-launch']],
  ['and takes one', {}, [revoked, [event('task.launched', { task: 'b' })]], ['b work: first']],
  [
    'finished work is witnessed before new work starts',
    {},
    [finished('a'), published('a'), seen('a')],
    ['a witness: close-out'],
  ],
])('%s', (_name, brief, story, expected) => {
  expect(decide(brief, story)).toEqual(expected)
})

test('a witness agent does not take the last session from a named task', () => {
  const story = [finished('a', { witness: 'it works' }), published('a'), seen('a')]
  expect(decide({ mergeCap: 1, maxSessions: 3 }, story)).toEqual(['a witness: close-out'])
  expect(decide({ mergeCap: 1, maxSessions: 2 }, story)).toEqual(['b work: first'])
})

test('the window holds at both ends', () => {
  const brief = {
    tasks: ['a'],
    dispatched: new Date(minutes(1)).toISOString(),
    reviewAt: new Date(minutes(2)).toISOString(),
  }
  expect([minutes(1) - 1, minutes(1), minutes(2) - 1, minutes(2)].flatMap((now) => decide(brief, [], { now }))).toEqual(
    ['a refused: not-yet', 'a work: first', 'a work: first', 'a refused: expired'],
  )
})

test('a tick that lost its lock, or held it for ten minutes, is granted nothing', () => {
  expect(decide({}, [[event('tick.started', { tick: 'other', holder: holder(9) })]])).toEqual([])
  expect(decide({}, [], { now: minutes(10) })).toEqual([])
})

test('a refusal is recorded once', () => {
  const refusal = event('lease.refused', {
    task: 'b',
    host,
    code: 'max-workers',
    reason: 'max-workers is 1, and all are busy',
  })
  expect(decide({ maxWorkers: 1 }, [working('a'), [refusal]])).toEqual([])
})

test('a decision that was taken in an earlier shift stays with the task that resumes its branch', () => {
  const story = opened({ tasks: ['a'] })
  const plan = [{ ...entryOf('a'), task: taskOf('a'), repos: ['app'] }]
  const left = { slot: 'eve', state: 'unfinished', remark: null, awaited: false, decisions: ['dropped the old API'] }
  const admission = { host, tick: 't', lease: 'new', plan, agents: { work: agent, witness: agent }, tried: new Set() }

  const events = admit(given(story), { ...admission, earlier: new Map([['a', left]]) }, start)

  expect(given(story, events).tasks.get('a').decisions).toEqual(['dropped the old API'])
})
