import { hour, second } from '../limits.js'
import { isoTime, shortTime } from '../text/wording.js'
import { quoted } from './spelling.js'
import { durationOf, timeOf } from './time.js'

const year = 366 * 24 * hour

/** The next moment at which the person's clock shows a time such as `7am`, `7:30 pm` or `07:00`. */
function nextOnClock(written: string, now: number): number | undefined {
  const words = written.toLowerCase().replace('noon', '12pm').replace('midnight', '12am')
  const text = words.replace(/\btomorrow\b|\bat\b/g, '').trim()
  const [, digits, minutes, half] = text.match(/^(\d\d?)(?:[:.]([0-5]\d))?\s?(?:([ap])\.?m\.?)?$/) ?? []
  const hours = Number(digits)
  if (!(half ? hours >= 1 && hours <= 12 : minutes && hours <= 23)) return undefined
  const today = new Date(now)
  const hourOfDay = half ? (hours % 12) + (half === 'p' ? 12 : 0) : hours
  // By the calendar, since a night on which the clocks change is not 24 hours from the last.
  const after = (days: number): number =>
    new Date(today.getFullYear(), today.getMonth(), today.getDate() + days, hourOfDay, Number(minutes ?? 0)).getTime()
  return after(0) > now && !words.includes('tomorrow') ? after(0) : after(1)
}

function momentOf(written: string, now: number): number | { reason: string } {
  const span = durationOf(written)
  const soon = span === undefined ? nextOnClock(written, now) : now + span
  if (soon !== undefined) return soon
  const full = written.replace(/([ T]\d\d?) ?([ap]m)\b/i, '$1:00$2')
  const [zoned, unzoned] = [timeOf(full), timeOf(`${full} Z`)]
  if ('time' in zoned) return Date.parse(zoned.time)
  return 'time' in unzoned ? Date.parse(unzoned.time.replace('Z', '')) : zoned
}

/**
 * The end of a grant as a person types it: a time of day, a duration or a full time, in their zone unless it names
 * another. The reason reads on from the name of what was being set.
 */
export function endOf(written: string, now: number): { time: string } | { reason: string } {
  const end = momentOf(written.trim(), now)
  if (typeof end !== 'number')
    return { reason: `${end.reason} A duration such as 8h works too, and so do 7am and 07:00.` }
  if (end > now && end <= now + year) return { time: isoTime(Math.ceil(end / second) * second) }
  return { reason: `must be within a year after now (${shortTime(isoTime(now))}), not ${quoted(written)}.` }
}
