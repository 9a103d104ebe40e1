// tests safeguards: pushes
import { describe, expect, test } from 'vitest'
import { awaitedAnswers, decidePush, dueAlerts } from '../../../src/rules/shift/push.js'
import {
  entryOf,
  event,
  finished,
  given,
  granted,
  holder,
  host,
  landed,
  opened,
  published,
  reaped,
  said,
  start,
  working,
} from '../../support/story.js'

const open = [...opened({ tasks: ['a'] }), ...working('a')]
const raised = (text, kind = 'security') => said('a', 'a1', { kind: 'push', class: kind, text })
const classes = (...story) => dueAlerts(given(...story)).map((alert) => alert.class)

/** The story, with every push decided and delivered. */
function settled(...parts) {
  const story = parts.flat()
  for (;;) {
    const decided = decidePush(given(story), holder(), start)
    if (decided.length === 0) return story
    story.push(...decided)
    if (decided[0].type === 'push.reserved')
      story.push(event('push.sent', { cause: decided[0].data.cause, deliveries: [] }))
  }
}
const states = (story) => [...given(story).pushes.values()].map(({ state }) => state)
const paused = (kind) => [event('agent.paused', { host, agent: 'worker', lease: 'a1', kind, reason: 'r', until: null })]
const job = (cpuHours) => [
  ...said('a', 'a1', { kind: 'packet', script: 'job.sh', cpuHours: 10 }),
  event('packet.ended', { task: 'a', packet: 'a1', job: '7', state: 'COMPLETED', exitCode: '0:0', cpuHours }),
]

test.each([
  ['an expired login', paused('login'), ['security']],
  ['runaway use', reaped('a', 'a1', 'runaway'), ['runaway']],
  ['a job far past its CPU-hours', job(11.1), ['runaway']],
  ['a worker’s own merge', [...finished('b'), ...published('b'), ...landed('b', 'worker')], ['security']],
  [
    'a worker’s edit of the Mind',
    [event('mind.overwritten', { lease: 'a1', commit: 'c', files: ['x.md'] })],
    ['data-loss'],
  ],
  ['a usage limit', paused('usage-limit'), []],
  ['a crash', reaped('a', 'a1', 'dead'), []],
  ['a job that was ended a little late', job(10.5), []],
])('the watcher sees %s', (_what, more, expected) => {
  expect(classes(open, more)).toEqual(expected)
})

test('repeats of one cause are folded, whatever their numbers and case', () => {
  const story = settled(open, raised('Disk 91% full'), raised('disk 97% full!'))
  expect([...given(settled(story, raised('DISK 99% FULL'))).pushes.values()]).toMatchObject([
    { state: 'sent', repeats: 2 },
  ])
})

test('a flood is cut off in one step, and does not crowd out what the watcher sees', () => {
  const story = settled(open, ...[...'abcdef'].map((word) => raised(word)), paused('login'))
  expect(states(story)).toEqual(['sent', 'sent', 'withheld', 'withheld', 'withheld', 'withheld', 'sent'])
  const beforeTheCut = given(story.filter(({ type }) => type !== 'push.withheld'))
  expect(decidePush(beforeTheCut, holder(), start).map(({ data }) => data.code)).toEqual(Array(4).fill('flood'))
})

test.each([
  ['review-due', [], start + 3 * 3_600_000],
  ['stopped', [event('shift.stopped', { host, by: 'command', kill: false })], start],
])('a push is withheld: %s', (code, more, now) => {
  expect(decidePush(given(open, raised('x'), more), holder(), now)).toMatchObject([
    { type: 'push.withheld', data: { code } },
  ])
})

describe('a question', () => {
  const asks = (task, lease = `${task}1`) => [
    ...said(task, lease, { kind: 'question', text: 'Which?' }),
    ...reaped(task, lease, 'parked'),
  ]
  const holds = (blocker) => {
    const waiting = entryOf('z', { eligible: false, code: 'blocked-for-now', reason: `blocked by ${blocker}` })
    return [event('plan.made', { host, entries: [waiting], unlisted: 0 })]
  }
  const standstill = [...open, ...holds('a'), ...asks('a')]

  test.each([
    ['holds up no other task', [open, asks('a')]],
    ['is not what the others wait for', [open, holds('data'), asks('a')]],
    ['leaves other work running', [standstill, working('b')]],
    ['is one of two', [standstill, working('b'), asks('b')]],
    ['could not be acted on anyway', [opened({ maxSessions: 1 }), working('a'), holds('a'), asks('a')]],
  ])('waits for the digest when it %s', (_why, story) => {
    expect(classes(...story)).toEqual([])
  })

  test('that blocks the whole shift is pushed, with the command that answers it', () => {
    expect(dueAlerts(given(standstill))).toMatchObject([
      {
        class: 'blocked',
        text: 'The shift waits on one answer: shiftledger answer a "..." --shift slot\na asks: Which?',
      },
    ])
  })

  test('keeps the shift waiting from its delivery to its answer', () => {
    const [reserved] = decidePush(given(standstill), holder(), start)
    const lost = [reserved, event('push.failed', { cause: reserved.data.cause, reason: 'no channel' })]
    const answered = [...settled(standstill), event('task.answered', { task: 'a', text: 'This.' })]
    const stories = [standstill, [...standstill, ...lost], settled(standstill), answered]

    expect(stories.map((story) => awaitedAnswers(given(story)).length > 0)).toEqual([false, false, true, false])
    expect(classes(answered, granted('a', 'a2'), asks('a', 'a2'))).toEqual(['blocked'])
  })
})
