import { expect, test } from 'vitest'
import { parseManifest } from '../../../src/automations/documents/manifest.js'
import { automationsProjection, recordOf } from '../../../src/automations/projections/state.js'
import { approve, fingerprintOf, refuseRun, termsOf } from '../../../src/automations/rules/approval.js'
import { grantByHand, grantNext, settleMind } from '../../../src/automations/rules/fires.js'
import { isMoreFrequent } from '../../../src/automations/rules/schedule.js'
import { openingSentence } from '../../../src/automations/rules/verdict.js'
import { hour, minute } from '../../../src/limits.js'
import { isoTime } from '../../../src/text/wording.js'

const worker = { name: 'worker', kind: 'claude', allowedTools: [] }

function job(slug, front, { body = 'Do it.', agent = worker } = {}) {
  const { manifest } = parseManifest(slug, `---\n${front}\n---\n## Prompt\n${body}`)
  return { mind: '/mind', slug, manifest, terms: termsOf(manifest, agent) }
}

const daily = (slug, at, more = '', zone = 'UTC') => job(slug, `schedule: { at: "${at}", timezone: ${zone} }\n${more}`)

/** A home in which these jobs were approved and armed at `start`. */
function home(start, jobs) {
  const state = automationsProjection.initial()
  let [now, ids] = [Date.parse(start), 0]
  const newId = () => `run-${++ids}`
  const append = (events) => {
    for (const event of events) automationsProjection.evolve(state, { ...event, at: isoTime(now) })
    return events
  }
  const it = {
    state,
    /** One pass, and the supervisor that it starts. Returns what was decided, in words. */
    pass(at, manifests = jobs) {
      now = typeof at === 'string' ? Date.parse(at) : at
      const settled = append(settleMind(state, '/mind', manifests, now, newId))
      const granted = append(grantNext(state, manifests, { run: newId(), supervisor: {} }, now))
      return [...settled, ...granted].map(({ type, data }) =>
        [data.slug, data.status ?? type, data.fire?.due.slice(5, 16) ?? []].flat().join(' '),
      )
    },
    end: (status = 'ok') => state.live && append([{ type: 'run.ended', data: { ...state.live, status } }]),
    append,
  }
  for (const candidate of jobs) append(approve(recordOf(state, candidate), candidate))
  it.pass(start)
  return it
}

test.each([
  ['01:30', '2026-03-07', ['03-07T06:30', '03-08T06:30', '03-09T05:30']],
  ['02:30', '2026-03-07', ['03-07T07:30', '03-08T07:00', '03-09T06:30']],
  ['01:30', '2026-10-31', ['10-31T05:30', '11-01T05:30', '11-02T06:30']],
  ['02:30', '2026-10-31', ['10-31T06:30', '11-01T07:30', '11-02T07:30']],
])('a job at %s in New York runs once a day around the changeover after %s', (at, day, dues) => {
  const start = Date.parse(`${day}T04:00Z`)
  const { pass, end } = home(isoTime(start), [daily('a', at, '', 'America/New_York')])
  const decided = []
  for (let now = start; now < start + 72 * hour; now += (now - start) % (24 * hour) < 5 * hour ? 10 * minute : hour) {
    decided.push(...pass(now))
    end()
  }
  expect(decided).toEqual(dues.map((due) => `a run.granted ${due}`))
})

test('jobs that come due while another runs go next, in the order they came due', () => {
  const { pass, end } = home('2026-11-04T00:00Z', [daily('a', '07:00'), daily('b', '07:20'), daily('c', '07:10')])
  expect(pass('2026-11-04T07:00Z')).toEqual(['a run.granted 11-04T07:00'])
  expect(pass('2026-11-04T07:30Z')).toEqual([])
  end()
  expect(pass('2026-11-04T07:31Z')).toEqual(['c run.granted 11-04T07:10'])
  end()
  expect(pass('2026-11-04T07:32Z')).toEqual(['b run.granted 11-04T07:20'])
})

test('a job whose window passes while it waits is recorded as missed, once', () => {
  const { pass } = home('2026-11-04T00:00Z', [daily('a', '07:00'), daily('b', '07:01', 'catchup_hours: 1')])
  pass('2026-11-04T07:00Z')
  expect([pass('2026-11-04T08:01Z'), pass('2026-11-04T08:02Z'), pass('2026-11-04T08:03Z')]).toEqual([
    [],
    ['b missed 11-04T07:01'],
    [],
  ])
})

test('missed fires collapse into one run, which a clock set back does not repeat', () => {
  const { pass, end, state } = home('2026-11-04T00:00Z', [daily('a', '07:00')])
  expect(pass('2026-11-09T09:00Z')).toEqual(['a run.granted 11-09T07:00'])
  expect(state.live.fire.first).toBe('2026-11-04T07:00:00.000Z')
  end()
  expect([pass('2026-11-09T06:00Z'), pass('2026-11-09T07:00Z')]).toEqual([[], []])
})

test('fires count from when a job is enabled, and none from the time it was off', () => {
  const { pass } = home('2026-11-04T00:00Z', [daily('a', '07:00')])
  expect(pass('2026-11-04T01:00Z', [daily('a', '07:00', 'enabled: false')])).toEqual(['a automation.scheduled'])
  expect([pass('2026-11-05T07:30Z'), pass('2026-11-05T07:31Z')]).toEqual([['a automation.scheduled'], []])
})

test('a fire is recorded when its manifest is broken, and when it is gone', () => {
  const { pass } = home('2026-11-04T00:00Z', [daily('a', '07:00')])
  const broken = { mind: '/mind', slug: 'a', manifest: undefined, terms: { code: 'broken', reason: 'line 3' } }
  expect(pass('2026-11-04T07:00Z', [broken])).toEqual(['a blocked 11-04T07:00'])
  expect(pass('2026-11-05T07:00Z', [])).toEqual(['a missed 11-05T07:00', 'a automation.scheduled'])
})

test('an orphaned run blocks its own automation, by hand too, until it is cleared', () => {
  const [a, b] = [daily('a', '07:00'), daily('b', '08:00')]
  const { pass, end, state, append } = home('2026-11-04T00:00Z', [a, b])
  pass('2026-11-04T07:00Z')
  const [{ data }] = end('orphaned')
  expect(pass('2026-11-05T08:00Z')).toEqual(['a blocked 11-05T07:00', 'b run.granted 11-05T08:00'])
  end()
  expect(grantByHand(state, a, { run: 'x' })[0].data.status).toBe('blocked')
  append([{ type: 'run.killed', data }])
  expect(pass('2026-11-06T07:00Z')).toEqual(['a run.granted 11-06T07:00'])
})

test.each([
  ['prompt', '', { body: 'Do more.' }],
  ['output instructions', '', { body: 'Do it.\n## Output instructions\nBriefly.' }],
  ['agent', '', { agent: { ...worker, kind: 'codex' } }],
  ['command', '', { agent: { ...worker, command: ['./other'] } }],
  ['allowed tools', '', { agent: { ...worker, allowedTools: ['Bash'] } }],
  ['model', '', { agent: { ...worker, model: 'opus' } }],
  ['model', 'model: opus'],
  ['effort', 'effort: high'],
  ['permissions', 'permissions: bypassPermissions'],
  ['timeout', 'timeout_minutes: 16'],
  ['output folder', 'output: { dir: reports }'],
  ['learning', 'learning: true'],
])('a change of %s needs a new approval', (field, front, parts) => {
  const changed = job('a', front, parts)
  const { state } = home('2026-11-04T00:00Z', [job('a', '')])
  expect(refuseRun(recordOf(state, changed), changed).reason).toContain(`its ${field} changed`)
})

test('the schedule, sharing, notifications and a lesson need none', () => {
  const front =
    'title: New\nschedule: { cron: "* * * * *" }\nshared: true\nnotify: false\ncatchup_hours: 9\nlearning: false'
  const changed = job('a', front, { body: 'Do it.\n## Notification\nHi.\n## Pattern\n### Lessons\n- one' })
  expect(refuseRun(recordOf(home('2026-11-04T00:00Z', [job('a', '')]).state, changed), changed)).toBeUndefined()
})

test('the fingerprint of given terms never changes, since that would void every approval', () => {
  expect(fingerprintOf(job('a', '').terms)).toMatchInlineSnapshot(
    `"da7f07aa8dfc913d9c56c1757f5c5eb2cbdd93400d26515f18ef89910d03a2cd"`,
  )
})

test.each([
  ['30 7 * * 1,5', '30 7 * * *', true],
  ['30 7 * * *', '0 */6 * * *', true],
  ['0 0 * * 0', '* 9 1 * *', true],
  ['30 7 * * 1', '0 9 * * 4', false],
  ['30 7 * * *', '30 7 1 * *', false],
])('from %s to %s is more frequent: %s', (before, after, expected) => {
  expect(isMoreFrequent({ cron: after, timezone: 'UTC' }, { cron: before, timezone: 'UTC' })).toBe(expected)
})

test.each([
  ['# Report\n\n**Three** packages are behind v1.2. More follows.', 'Three packages are behind v1.2.'],
  ['A sentence that is\nwrapped, e.g. here. Next.', 'A sentence that is wrapped, e.g. here.'],
  ['---\n- No full stop\n- Second', 'No full stop'],
  ['## Only a heading', 'Only a heading'],
  ['', ''],
])('the opening sentence of %j', (text, sentence) => expect(openingSentence(text)).toBe(sentence))
