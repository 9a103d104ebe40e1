import { Cron } from 'croner'
import { hour, second } from '../../limits.js'
import { isoTime } from '../../text/wording.js'
import type { Fire, Schedule } from '../events.js'
import type { AutomationRecord } from '../projections/state.js'

const dayNames = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat']
const day = 24 * hour

export function nextFire({ cron, timezone }: Schedule, after: number): number | undefined {
  return new Cron(cron, { timezone }).nextRun(new Date(after))?.getTime()
}

/** The library looks strictly before a whole second. */
function lastFire({ cron, timezone }: Schedule, now: number): number | undefined {
  return new Cron(cron, { timezone }).previousRuns(1, new Date(now - (now % second) + second))[0]?.getTime()
}

/** The fires that have come and are not yet accounted for, as one. */
export function pendingFire({ schedule, settledTo }: AutomationRecord, now: number): Fire | undefined {
  const first = schedule ? nextFire(schedule, settledTo) : undefined
  if (!schedule || first === undefined || first > now) return undefined
  return { first: isoTime(first), due: isoTime(Math.max(first, lastFire(schedule, now) ?? first)) }
}

export function isSameSchedule(a: Schedule | null, b: Schedule | null): boolean {
  return a?.cron === b?.cron && a?.timezone === b?.timezone
}

function firesWithin(cron: string, span: number): number {
  const fires = new Cron(cron, { utcOffset: 0 })
  let count = 0
  for (let at = fires.nextRun(new Date(-second)); at && at.getTime() < span; at = fires.nextRun(at)) count++
  return count
}

/** Fires in 52 weeks. Times and days are counted apart, which spares half a million steps. */
function frequencyOf(schedule: Schedule | null): number {
  if (!schedule) return 0
  const [minutes, hours, ...days] = schedule.cron.split(' ')
  return firesWithin(`${minutes} ${hours} * * *`, day) * firesWithin(`0 0 ${days.join(' ')}`, 364 * day)
}

export function isMoreFrequent(current: Schedule | null, approved: Schedule | null): boolean {
  return current?.cron !== approved?.cron && frequencyOf(current) > frequencyOf(approved)
}

export function describeSchedule(schedule: Schedule | null): string {
  if (!schedule) return 'by hand only'
  const [, minutes = '', hours = '', days] = schedule.cron.match(/^(\d\d?) (\d\d?) \* \* (\*|[0-6](?:,[0-6])*)$/) ?? []
  if (days === undefined) return `cron ${schedule.cron} ${schedule.timezone}`
  const named = days === '*' ? 'daily' : days.replace(/\d/g, (number) => dayNames[Number(number)] ?? number)
  return `${named} ${hours.padStart(2, '0')}:${minutes.padStart(2, '0')} ${schedule.timezone}`
}
