import { expect, test } from 'vitest'
import { capsOf } from '../../src/projections/shift/counters.js'
import { abandon, reap } from '../../src/rules/lease/reap.js'
import { exited, given, granted, host, opened, recorded, spawned, start } from '../support/story.js'

const outage = { kind: 'outage', message: 'down', until: null, unserved: true }

/** The task `a` has one session for each exit, and each is reaped. */
function night(...exits) {
  const story = [...opened({ tasks: ['a'] }), ...recorded('a')]
  for (const [index, exit] of exits.entries()) {
    story.push(...granted('a', `a${index}`), ...spawned('a', `a${index}`), ...exited('a', `a${index}`, exit))
    story.push(...reap(given(story), host, start))
  }
  const pauses = story.filter(({ type }) => type === 'agent.paused')
  return { shift: given(story), seconds: pauses.map(({ data }) => (Date.parse(data.until) - start) / 1000) }
}

test.each([
  ['timeout', 'paused'],
  ['stall', 'paused'],
  ['stopped', 'interrupted'],
  ['runaway', 'runaway'],
])('a session in an outage that is ended by %s is %s', (ending, outcome) => {
  expect(night({ ending, trouble: outage }).shift.leases.get('a0').end.outcome).toBe(outcome)
})

test('pauses double up to half an hour, and begin afresh after any other outcome', () => {
  const { seconds } = night(...Array(11).fill({ trouble: outage }), { ending: 'stopped' }, { trouble: outage })
  expect(seconds).toEqual([5, 10, 20, 40, 80, 160, 320, 640, 1280, 1800, 1800, 5])
})

test.each([
  [true, 0],
  [false, 1],
  [undefined, 1],
])('a paused session with unserved: %s takes %d of max-sessions', (unserved, used) => {
  expect(capsOf(night({ trouble: { ...outage, unserved } }).shift).sessions.used).toBe(used)
})

test('a prompt that is too long has no second attempt, and a conversation that grew too long has', () => {
  const [prompt, conversation] = ['prompt', 'conversation'].map((tooLong) => night({ code: 1, tooLong }).shift)
  expect(abandon(prompt)).toMatchObject([{ data: { reason: expect.stringContaining('prompt is too long') } }])
  expect([abandon(conversation), conversation.tasks.get('a').deaths]).toEqual([[], 1])
})
