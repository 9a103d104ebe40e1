import { Cron } from 'croner'
import * as z from 'zod'
import { converted, list, section } from '../../documents/config/values.js'
import type { Schedule } from '../events.js'

const weekdays = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday']
const groups = new Map([
  ['daily', 'sun-sat'],
  ['weekdays', 'mon-fri'],
  ['weekends', 'sat-sun'],
])
const nicknames = new Map([
  ['@hourly', '0 * * * *'],
  ['@daily', '0 0 * * *'],
  ['@weekly', '0 0 * * 0'],
  ['@monthly', '0 0 1 * *'],
])

function dayOf(name: string): number {
  return name.length < 3 ? -1 : weekdays.findIndex((day) => day.startsWith(name))
}

/** `mon`, `Friday`, `mon-fri`, `weekdays`, or several of those, as cron numbers them. */
function daysOf(written: string): number[] | undefined {
  const ranges = written
    .toLowerCase()
    .split(/[\s,;]+/)
    .map((word) => (groups.get(word) ?? word).split(/[-–]/).map(dayOf))
  if (ranges.some((ends) => ends.length > 2 || ends.includes(-1))) return undefined
  return ranges.flatMap(([from = 0, to = from]) =>
    Array.from({ length: ((to - from + 7) % 7) + 1 }, (_day, step) => (from + step) % 7),
  )
}

/** The minute and hour fields of `07:30`, `7.30`, `07:30:00` or `7:30 pm`. */
function clockOf(written: string): string | undefined {
  const [, hours, minutes, half] = written.match(/^(\d\d?)(?:[:.h]([0-5]\d)(?::00)?)?\s?(?:([ap])m)?$/i) ?? []
  if (!(minutes || half) || Number(hours) > (half ? 12 : 23)) return undefined
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours)
  return `${Number(minutes ?? 0)} ${hour}`
}

/** An abbreviation is refused, since the library would take BST for Dhaka. */
function zoneOf(timeZone: string): string | undefined {
  if (!/\/|^(?:utc|gmt)$/i.test(timeZone)) return undefined
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone
  } catch {
    return undefined
  }
}

export function localZone(): string {
  return zoneOf(new Intl.DateTimeFormat().resolvedOptions().timeZone ?? '') ?? 'UTC'
}

function cronOf(written: string): string | undefined {
  const fields = written.trim().toLowerCase().split(/\s+/).join(' ')
  const cron = nicknames.get(fields) ?? fields
  if (!/^[^ :@]{1,200}(?: [^ :@]{1,200}){4}$/.test(cron)) return undefined
  try {
    return new Cron(cron, { timezone: 'UTC' }).nextRun(new Date(0)) ? cron : undefined
  } catch {
    return undefined
  }
}

export const schedule = section({
  days: list(converted('days such as [mon, fri], mon-fri or daily', daysOf)).optional(),
  at: converted('a time of day such as "07:30"', clockOf).optional(),
  cron: converted('five cron fields that name a time that comes, such as "30 7 * * *"', cronOf).optional(),
  timezone: converted('a zone such as Europe/London or UTC', zoneOf).optional(),
}).transform(({ days, at, cron, timezone = localZone() }, context): Schedule => {
  const numbers = [...new Set(days?.flat())].sort()
  if (cron && !at && !days) return { cron, timezone }
  if (at && !cron && days?.length !== 0) return { cron: `${at} * * ${numbers.length % 7 ? numbers : '*'}`, timezone }
  const message = 'must have either at, with or without days, or cron. Write it like { days: [mon, fri], at: "07:30" }.'
  context.addIssue({ code: 'custom', message })
  return z.NEVER
})
