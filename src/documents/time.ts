import ms, { type StringValue } from 'ms'
import { minute } from '../limits.js'
import { isoTime } from '../text/wording.js'
import { quoted } from './spelling.js'

const part = /\d{1,9}(?:\.\d{1,9})?\s?[a-z]{1,12}\s?/giy

/** The milliseconds in `90s`, `2 min` or `1h30m`. A number with no unit is ambiguous, unless it is 0. */
export function durationOf(text: string): number | undefined {
  if (text === '0') return 0
  const parts = text.match(part)
  if (parts?.join('') !== text) return undefined
  const total = Math.round(parts.reduce((sum, each) => sum + ms(each.trim() as StringValue), 0))
  return Number.isSafeInteger(total) ? total : undefined
}

const months = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec']

const weekday = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /
const dates = [
  /^(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)/,
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)/,
  /^(?<day>\d\d?)(?:st|nd|rd|th)?[ -](?<month>[a-z]{3})[a-z]*,?[ -](?<year>\d{4})/,
  /^(?<month>[a-z]{3})[a-z]*\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})/,
]
const clock = /^(?:t|,? (?:at )?)(\d\d?):?([0-5]\d)(?::?([0-5]\d)(?:[.,](\d{1,9}))?)? ?(?:([ap])m\b)? ?(.*)$/
const offset = /^(?:utc|gmt)? ?([+−-])([01]?\d)(?::?([0-5]\d))?$/

/** A moment, in any spelling that can mean only one. The reason reads on from the name of what was being set. */
export function timeOf(written: string): { time: string } | { reason: string } {
  const refused = (why: string) => ({ reason: `is ${quoted(written)}, which ${why}.` })
  const text = written.toLowerCase().replace(/\s+/g, ' ').replace(weekday, '')
  const date = dates.map((pattern) => text.match(pattern)).find((match) => match !== null)
  const time = date && text.slice(date[0].length).match(clock)
  if (!date?.groups || !time) {
    return /^\d\d?[-/.]\d\d?[-/.]\d\d/.test(text)
      ? refused('is ambiguous: day or month first? Put the year first, as in 2026-11-04T11:30Z')
      : refused('is not a date with a time and a zone. Write it like 2026-11-04T11:30Z')
  }
  const [, hours, minutes, seconds = '00', fraction = '', half, zone = ''] = time
  const ahead = minutesAhead(zone)
  if (zone === '') return refused('has no time zone, so it is ambiguous. Add Z for UTC, or an offset such as +01:00')
  if (ahead === undefined) return refused('has an ambiguous time zone. Use Z for UTC, or an offset such as +01:00')
  const hour = half && Number(hours) <= 12 ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours)
  const local = `${calendarDay(date.groups)}T${padded(hour)}:${minutes}:${seconds}.${fraction.padEnd(3, '0').slice(0, 3)}Z`
  if (!exists(local)) return refused('is not on the calendar. Check its year, month, day and hour')
  return { time: isoTime(Date.parse(local) - ahead * minute) }
}

function minutesAhead(zone: string): number | undefined {
  if (/^(?:z|utc|gmt|\(utc\))$/.test(zone)) return 0
  const [, sign, hours, minutes = 0] = zone.match(offset) ?? []
  if (sign === undefined || Number(hours) > 14) return undefined
  return (sign === '+' ? 1 : -1) * (Number(hours) * 60 + Number(minutes))
}

function calendarDay({ year, month = '', day }: Record<string, string>): string {
  return `${year}-${padded(Number(month) || months.indexOf(month) + 1)}-${padded(Number(day))}`
}

function padded(number: number): string {
  return String(number).padStart(2, '0')
}

/** `Date` rolls 30 February over into March, so only a round trip tells. */
function exists(iso: string): boolean {
  const moment = Date.parse(iso)
  return moment >= 0 && iso < '9999' && isoTime(moment) === iso
}
