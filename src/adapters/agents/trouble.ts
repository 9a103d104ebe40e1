import { hour, minute, second } from '../../limits.js'
import { isoTime } from '../../text/wording.js'
import type { Transcript } from '../ports/agents.js'
import { summary } from './transcript.js'

/** An error of the agent's own. `resetsAt` is in milliseconds; without it, the time is read from the text. */
export interface Fault {
  kind: 'too-long' | 'no-credit' | 'usage-limit' | 'unknown-model' | 'login' | 'outage'
  text: string
  resetsAt?: number
}

/** The makers' own sentences, since a disk has a quota too, and a proxy a page to log in on. The first match decides. */
const wordings: [Fault['kind'], RegExp][] = [
  [
    'too-long',
    /prompt is too long|(out of room in|exceeds) the .{0,10}context window|input exceeds the maximum length/i,
  ],
  ['usage-limit', /(hit|reached) your [\w -]{0,30}limit|usage.limit.reached|out of (extra )?usage/i],
  [
    'no-credit',
    /quota exceeded\. check your plan|you exceeded your current quota|(is|are|'re) out of credits|credit balance is too low/i,
  ],
  ['unknown-model', /model.not.found|model \S+ does not exist|model is not supported/i],
  [
    'login',
    /not logged in|run \/login\b|(log|sign)(ging|ing)? in again|(session|token) (has |is )?expired|(invalid|incorrect) (x-)?api.key|api key (not valid|is missing)|401 unauthorized|status:? 401|token could not be refreshed|missing environment variable/i,
  ],
]

const units: Record<string, number> = { d: 24 * hour, h: hour, m: minute, s: second }

/** As in "try again in 2 hours 5 minutes". */
function afterWait(text: string, now: number): number | undefined {
  const wait = /(?:try again|resets) in ((?:[\d.]+ ?[a-z]+,? ?)+)/i.exec(text)?.[1] ?? ''
  const parts = [...wait.matchAll(/(\d+(?:\.\d+)?) ?(d|h|m(?!s)|s)/g)]
  if (parts.length === 0) return undefined
  return parts.reduce((time, [, count, unit = '']) => time + Number(count) * (units[unit] ?? 0), now)
}

/** As in "resets 3pm" or "try again at May 6th, 2027 6:09 PM". Both agents write the machine's local time. */
function atLocalTime(text: string, now: number): number | undefined {
  const found =
    /(?:try again|resets)(?: at)? (?:([a-z]{3,9} \d{1,2})(?:st|nd|rd|th)?,? (?:(\d{4}),? )?(?:at )?)?(\d{1,2})(?::(\d\d))? ?([ap])m/i.exec(
      text,
    )
  if (found === null) return undefined
  const [, day, year = new Date(now).getFullYear(), hours, minutes = 0, half = ''] = found
  const time = day === undefined ? new Date(now) : new Date(`${day}, ${year}`)
  // The seconds were cut off, so the limit may hold until that minute ends.
  time.setHours((Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0), Number(minutes) + 1, 0, 0)
  if (day === undefined && time.getTime() < now - hour) time.setDate(time.getDate() + 1)
  return time.getTime() > now ? time.getTime() : undefined
}

function resetTime(message: string, resetsAt: number | undefined): string | null {
  const now = Date.now()
  const until = resetsAt ?? afterWait(message, now) ?? atLocalTime(message, now)
  return until !== undefined && Math.abs(until - now) < 366 * 24 * hour ? isoTime(until) : null
}

/** Only for an agent's own error messages: a task may well be about logins or limits. An unknown one is waited out. */
export function faultKind(error: string): Fault['kind'] {
  return wordings.find(([, words]) => words.test(error))?.[0] ?? 'outage'
}

/** A transcript with what the fault that it ends on means. */
export function withFault(told: Transcript, fault: Fault | undefined): Transcript {
  if (!fault) return told
  const { kind, text, resetsAt } = fault
  const unserved = told.usage.tokens === null && told.toolCalls.length === 0
  if (kind === 'too-long') return { ...told, tooLong: unserved ? 'prompt' : 'conversation' }
  const known = { message: summary(text), until: null, unserved }
  if (kind === 'no-credit' || kind === 'unknown-model')
    return { ...told, trouble: { ...known, kind: 'login', cause: kind } }
  return { ...told, trouble: { ...known, kind, until: kind === 'login' ? null : resetTime(known.message, resetsAt) } }
}
