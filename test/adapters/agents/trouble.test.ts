import { afterEach, expect, test, vi } from 'vitest'
import { emptyTranscript } from '../../../src/adapters/agents/transcript.js'
import { faultKind, withFault } from '../../../src/adapters/agents/trouble.js'

afterEach(() => vi.useRealTimers())

const local = (...parts) => new Date(2027, 4, ...parts).toISOString()

test.each([
  ['Try again in 1 day 2 hours 5 minutes.', local(5, 16, 5)],
  ['Please try again in 20s.', local(4, 14, 0, 20)],
  ['Upgrade, or try again at 5:28 PM.', local(4, 17, 29)],
  ['try again at May 6th, 2027 6:09 AM', local(6, 6, 10)],
  ['limit · resets 12am (Europe/Rome)', local(5, 0, 1)],
  ['limit · resets May 9, 3pm', local(9, 15, 1)],
  ['try again at 1:55 PM', null],
  ['try again in 99999999999999999 days', null],
  ['Try again later.', null],
])('at two in the afternoon, "%s" means %s', (message, until) => {
  vi.setSystemTime(local(4, 14))
  expect(withFault(emptyTranscript(), { kind: 'usage-limit', text: message }).trouble.until).toBe(until)
})

test.each([{ usage: { tokens: 1 } }, { toolCalls: [{}] }])('a session with %j was served', (signs) => {
  const told = { ...emptyTranscript(), ...signs }
  expect(withFault(told, { kind: 'outage', text: 'down' }).trouble.unserved).toBe(false)
  expect(withFault(told, { kind: 'too-long', text: 'full' })).toMatchObject({ tooLong: 'conversation', trouble: null })
})

test.each([
  ['Quota exceeded. Check your plan and billing details.', 'no-credit'],
  ['429 Too Many Requests: Quota exceeded for requests per minute', 'outage'],
  ['Disk quota exceeded (os error 122)', 'outage'],
  ['API Error: 403 · Please run /login', 'login'],
  ['unexpected status 503, url: https://proxy.example.invalid/login', 'outage'],
])('"%s" is %s', (message, kind) => {
  expect(faultKind(message)).toBe(kind)
})
