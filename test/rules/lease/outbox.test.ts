// tests safeguards: outbox
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { limits } from '../../../src/limits.js'
import { recordDoneFile, recordLines } from '../../../src/rules/lease/outbox.js'
import { refuseCandidate } from '../../../src/rules/merge/guards.js'
import { given, granted, opened, published, reaped, recorded } from '../../support/story.js'

const leased = (role = 'work') => [
  ...opened({ tasks: ['a'], mergeCap: 1 }),
  ...recorded('a'),
  ...granted('a', 'a1', { role }),
]
const heard = (...lines) =>
  lines.map((line, index) => ({ offset: index * 10, end: index * 10 + 10, excerpt: line.kind, line }))
const record = (story, lines) => {
  const shift = given(story)
  return recordLines(shift, shift.leases.get('a1'), lines)
}
const outcomes = (events) => events.map(({ data }) => data.reason ?? data.line.kind)
const note = { kind: 'note', text: 'n' }
const done = { kind: 'done' }

test('however reads of an outbox overlap, each line is recorded once', () => {
  const lines = heard(note, note, { kind: 'usage', tokens: 1 }, { kind: 'witness', passed: true }, done)
  const once = record(leased(), lines)
  fc.assert(
    fc.property(fc.array(fc.nat(lines.length), { maxLength: 6 }), (reads) => {
      const events = []
      for (const count of [...reads, lines.length])
        events.push(...record([...leased(), ...events], lines.slice(0, count)))
      expect(events).toEqual(once)
    }),
    { seed: 3, numRuns: 50 },
  )
})

test.each([
  ['work', { kind: 'witness', passed: true }],
  ['witness', { kind: 'question', text: 'q' }],
  ['decompose', { kind: 'packet', script: 's', cpuHours: 1 }],
  ['check', done],
])('a %s lease may not say everything', (role, line) => {
  expect(outcomes(record(leased(role), heard(line, note)))).toEqual([
    `a ${role} lease may not send a ${line.kind} line`,
    'note',
  ])
})

test('a session sends one packet, and a shift takes only so many drafts', () => {
  const packet = { kind: 'packet', script: 's', cpuHours: 1 }
  expect(outcomes(record(leased(), heard(packet, packet)))).toEqual(['packet', 'a session may ask for one cluster job'])
  const drafts = Array(limits.draftsPerShift + 1).fill({ kind: 'draft', title: 't' })
  expect(outcomes(record(leased(), heard(...drafts))).slice(-2)).toEqual(['draft', 'a shift takes 200 drafts'])
})

test('one rejection stands for a flood, and the `done` after it still counts', () => {
  const flood = heard(...Array(limits.outboxLines + 50).fill(note), done, done)
  expect(outcomes(record(leased(), flood)).slice(limits.outboxLines - 1)).toEqual([
    'note',
    expect.stringContaining('an outbox holds at most'),
    'done',
  ])
})

test.each([
  ['a full outbox, and `done`', [done], undefined],
  ['a decision past the limit', [{ kind: 'decision', text: 'd' }, done], 'unread-lines'],
  ['a question after a `done` that was one too many', [done, { kind: 'question', text: 'q' }], 'unread-lines'],
])('a change needs a person only if a line went unread: %s', (_what, last, code) => {
  const events = record(leased(), heard(...Array(limits.outboxLines).fill(note), ...last))
  const shift = given(leased(), events, reaped('a', 'a1', 'released'), published('a'))
  const task = shift.tasks.get('a')

  expect(refuseCandidate(shift, task, task.result.changes[0])?.code).toBe(code)
})

test('the done file counts once, and nothing counts after the lease has ended', () => {
  const fromFile = (...story) => recordDoneFile(given(...story).leases.get('a1'))
  const ended = [...leased(), ...reaped('a', 'a1', 'dead')]

  expect(outcomes(fromFile(leased()))).toEqual(['done'])
  expect([fromFile(leased(), fromFile(leased())), fromFile(ended), record(ended, heard(done))]).toEqual([[], [], []])
})
