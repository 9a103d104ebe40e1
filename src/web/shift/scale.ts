import { hour, minute, second } from '../../limits.js'
import { clock, exactClock } from '../format.js'
import type { ShiftView } from './view.js'

const steps = [
  ...[1, 2, 5, 15, 30].map((count) => count * second),
  ...[1, 2, 5, 15, 30].map((count) => count * minute),
  ...[1, 2, 3, 6, 12].map((count) => count * hour),
]
const mostTicks = 8

export interface Scale {
  /** From 0 at the opening to 1 at the end. What a person did after the close stands at the end. */
  place(time: string | number): number
  ticks: { time: number; label: string }[]
}

export function scaleOf({ history: { latest }, now }: ShiftView): Scale {
  const from = Date.parse(latest.openedAt ?? latest.at)
  const length = Math.max(second, (latest.closed ? Date.parse(latest.closed.at) : now) - from)
  const step = steps.find((it) => length / it <= mostTicks) ?? Math.ceil(length / mostTicks / hour) * hour
  const zone = new Date(from).getTimezoneOffset() * minute
  const first = Math.ceil((from - zone) / step) * step + zone
  const times = Array.from(
    { length: Math.floor((from + length - first) / step) + 1 },
    (_, count) => first + count * step,
  )
  return {
    place: (time) => Math.min(1, Math.max(0, (new Date(time).getTime() - from) / length)),
    ticks: times.map((time) => ({ time, label: step < minute ? exactClock(time) : clock(time) })),
  }
}
