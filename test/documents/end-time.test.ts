import { afterEach, expect, test, vi } from 'vitest'
import { endOf } from '../../src/documents/end-time.js'

afterEach(() => vi.unstubAllEnvs())

const now = new Date(2026, 2, 1, 22, 30).getTime()
const local = (day, hour, minute = 0) => ({ time: new Date(2026, 2, day, hour, minute).toISOString() })

test.each([
  ['7am', local(2, 7)],
  [' 7:15 A.M. ', local(2, 7, 15)],
  ['07:00', local(2, 7)],
  ['11pm', local(1, 23)],
  ['22:30', local(2, 22, 30)],
  ['midnight', local(2, 0)],
  ['noon', local(2, 12)],
  ['tomorrow at 11pm', local(2, 23)],
  ['1h30m', local(2, 0)],
  ['2026-03-04 06:00', local(4, 6)],
  ['4 March 2026 6am', local(4, 6)],
  ['2026-03-04T06:00+01:00', { time: '2026-03-04T05:00:00.000Z' }],
])('a grant until %j', (written, end) => {
  expect(endOf(written, now)).toEqual(end)
})

test.each(['7', '13pm', '24:00', '7:60', '', '0', '2026-02-01 07:00', '400d'])('%j ends no grant', (written) => {
  expect(endOf(written, now)).toEqual({ reason: expect.stringContaining(`"${written}"`) })
})

test.each([
  ['America/New_York', '2026-03-07T22:00-05:00', '7am', '2026-03-08T07:00-04:00'],
  ['America/New_York', '2026-10-31T22:00-04:00', '7am', '2026-11-01T07:00-05:00'],
  ['America/New_York', '2026-03-07T22:00-05:00', '8h', '2026-03-08T07:00-04:00'],
  ['America/New_York', '2026-03-07T22:00-05:00', '2:30am', '2026-03-08T03:30-04:00'],
  ['America/New_York', '2026-10-31T22:00-04:00', '1:30am', '2026-11-01T01:30-04:00'],
  ['America/New_York', '2026-03-07T22:00-05:00', '2026-03-08 07:00', '2026-03-08T07:00-04:00'],
  ['Australia/Lord_Howe', '2026-10-03T22:00+10:30', '7am', '2026-10-04T07:00+11:00'],
])('as the clocks change in %s, from %s, %j is %s', (zone, evening, written, end) => {
  vi.stubEnv('TZ', zone)
  expect(endOf(written, Date.parse(evening))).toEqual({ time: new Date(end).toISOString() })
})
