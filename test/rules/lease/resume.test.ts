// tests safeguards: resumes
import { expect, test } from 'vitest'
import { countersOf } from '../../../src/projections/shift/counters.js'
import { reap } from '../../../src/rules/lease/reap.js'
import { resumableOf, resumptionOf } from '../../../src/rules/lease/resume.js'
import {
  agent,
  event,
  exited,
  given,
  granted,
  host,
  openedForEvidence,
  reaped,
  recorded,
  spawned,
  start,
  taskOf,
} from '../../support/story.js'

const used = (tokens) => ({ tokens, cacheReadTokens: 10 * tokens, costUsd: tokens / 100, inputTokens: tokens / 2 })
const resumes = { session: 's', used: used(100) }
const outage = { trouble: { kind: 'outage', message: 'down', until: null, unserved: true } }
const begun = [...openedForEvidence({ tasks: ['a'] }), ...recorded('a')]

const ran = (lease, { grant = {}, tokens = 100, exit = {} } = {}) => [
  ...granted('a', lease, grant),
  ...spawned('a', lease),
  ...(tokens ? [event('worker.metered', { task: 'a', lease, ...used(tokens) })] : []),
  ...exited('a', lease, { session: 's', ...exit }),
]
const ended = (outcome, lease = 'a1', how = {}) => [...ran(lease, how), ...reaped('a', lease, outcome)]
const unserved = (lease, grant) => ended('paused', lease, { grant, tokens: 0, exit: outage })

const next = (story, grant = {}, task = taskOf('a')) =>
  resumptionOf(given(begun, ...story), { role: 'work', host, agent, ...grant }, task, undefined).resumes

test.each(['paused', 'parked', 'released', 'interrupted'])('a worker that was %s goes on in its session', (outcome) => {
  expect(next([ended(outcome)])).toEqual(resumes)
})

test('what each run used is added up, and a run that did no work changes nothing', () => {
  const again = ended('parked', 'a2', { grant: { resumes }, tokens: 50 })
  expect(next([ended('paused'), again])).toEqual({ session: 's', used: used(150) })
  expect(next([ended('paused'), unserved('a2', { resumes }), unserved('a3', { resumes })])).toEqual(resumes)
  expect(next([granted('a', 'a2', { resumes }), reaped('a', 'a2', 'refused')])).toEqual(resumes)
})

test.each([
  ['after a death', [ended('dead')]],
  ['after a runaway', [ended('runaway')]],
  ['after SIGKILL', [ended('interrupted', 'a1', { exit: { code: null, signal: 'SIGKILL' } })]],
  ['when the agent gave no session', [ended('parked', 'a1', { exit: { session: undefined } })]],
  ['when the first never saw the task', [unserved('a1', {})]],
  ['when resuming keeps meeting an outage', ['a1', 'a2', 'a3'].map((lease) => unserved(lease, { resumes }))],
  ['for a witness or a reviewer', [ended('released')], { role: 'witness' }],
  ['for another agent', [ended('paused')], { agent: { ...agent, name: 'other' } }],
  ['when its agent is now of another kind', [ended('paused')], { agent: { ...agent, kind: 'other' } }],
  ['on another host', [ended('paused')], { host: 'other' }],
  ['once the task was edited', [ended('parked')], {}, taskOf('a', { text: 'Do more.' })],
])('a new session starts %s', (_when, story, grant = {}, task = taskOf('a')) => {
  expect(next(story, grant, task)).toBeUndefined()
})

test('a later shift goes on with the session that an earlier one left', () => {
  const earlier = given(begun, ended('parked'))
  const left = resumableOf(earlier, earlier.tasks.get('a'))
  const later = given(openedForEvidence({ tasks: ['a'] }))
  expect(resumptionOf(later, { role: 'work', host, agent }, taskOf('a'), left)).toEqual({ resumes })
})

test.each([
  ['is gone', { tokens: 0, exit: { code: 1 } }, 0],
  ['hangs before any work', { tokens: 0, exit: { ending: 'stall' } }, 0],
  ['has grown too long', { exit: { code: 1, tooLong: 'conversation' } }, 1],
])('a session that %s costs no attempt, and a new one is told the answer', (_how, how, sessions) => {
  const story = ran('a1', { ...how, grant: { resumes, remark: 'Left.' } })
  const reaping = reap(given(begun, story), host, start)
  const shift = given(begun, story, reaping)

  expect(shift.tasks.get('a')).toMatchObject({ phase: 'due', deaths: 0, due: { remark: 'Left.' } })
  expect(countersOf(shift)).toMatchObject({ sessions, workersCrashed: 0 })
  expect(next([story, reaping])).toBeUndefined()
})

test('a resumed session that works and then crashes has died', () => {
  const shift = given(begun, ran('a1', { grant: { resumes }, exit: { code: 1 } }))
  expect(reap(shift, host, start + 3_600_000)).toMatchObject([{ data: { outcome: 'dead' } }])
})
