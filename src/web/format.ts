import prettyMs from 'pretty-ms'
import { minute, second } from '../limits.js'

const toMinute = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const
const formatter = (options: Intl.DateTimeFormatOptions) => {
  const format = new Intl.DateTimeFormat(undefined, options)
  return (time: string | number): string => {
    const date = new Date(time)
    return Number.isNaN(date.getTime()) ? String(time) : format.format(date)
  }
}

/** Times are in the reader's own zone. */
export const clock = formatter(toMinute)
export const exactClock = formatter({ ...toMinute, second: '2-digit' })
export const dayAndClock = formatter({ weekday: 'short', day: 'numeric', month: 'short', ...toMinute })

/** Sentences are written for the ledger and the digest, in UTC. A command in backticks stays as it is. */
export function localTimes(sentence: string): string {
  return sentence.replace(/`[^`\n]*`|\b\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:\.\d+)?)?Z/g, (found) =>
    found.startsWith('`') ? found : dayAndClock(found),
  )
}

/** The end has its day too, unless that is the start's. */
export function period(from: string, to: string): string {
  const isOneDay = new Date(from).toDateString() === new Date(to).toDateString()
  return `${dayAndClock(from)} to ${isOneDay ? clock(to) : dayAndClock(to)}`
}

export const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 }).format
export const dollars = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' }).format

export function duration(ms: number): string {
  const unit = ms < 10 * minute ? second : minute
  return ms < second ? 'under 1s' : prettyMs(ms - (ms % unit), { unitCount: 2 })
}

export function percent(fraction: number): string {
  return `${Math.min(1, Math.max(0, fraction)) * 100}%`
}

/** The facts that are there, as one line. */
export function dotted(facts: (string | false | null | undefined)[]): string {
  return facts.filter(Boolean).join(' · ')
}
