import type { Trouble } from '../../events/session.js'
import { hour, minute, second } from '../../limits.js'
import { isoTime } from '../../projections/text.js'
import { summary } from './transcript.js'

const loginWords =
  /not logged in|\/login\b|(log|sign)(ging|ing)? in again|(session|token) (has |is )?expired|(invalid|incorrect) api key|401 unauthorized|status:? 401|token could not be refreshed/i
const limitWords =
  /usage.limit|(hit|reached) your [\w -]{0,30}limit|rate.limit|too many requests|quota exceeded|exceeded your current quota|out of (credits|(extra )?usage)|credit balance is too low/i
const outageWords =
  /(API Error|status):? 5\d\d\b|overloaded|at capacity|experiencing high demand|unable to connect|connection (error|failed)|request timed out|stream disconnected|error sending request/i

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

/** `resetsAt` is in milliseconds. Without it, the time is read from the message. */
export function accountTrouble(kind: Trouble['kind'], text: string, resetsAt?: number): Trouble {
  const message = summary(text)
  if (kind === 'login') return { kind, message, until: null }
  const now = Date.now()
  const until = resetsAt ?? afterWait(message, now) ?? atLocalTime(message, now)
  const isPlausible = until !== undefined && Math.abs(until - now) < 366 * 24 * hour
  return { kind, message, until: isPlausible ? isoTime(until) : null }
}

/** Only for an agent's own error messages: a task may well be about logins or rate limits. */
export function troubleKind(error: string): Trouble['kind'] | undefined {
  if (limitWords.test(error)) return 'usage-limit'
  if (loginWords.test(error)) return 'login'
  return outageWords.test(error) ? 'outage' : undefined
}
