import { isPermanent } from '../../events/permanent.js'
import { limits, minute, second } from '../../limits.js'
import { hostOf } from '../../projections/shift/lookups.js'
import type { RetryState, Shift } from '../../projections/shift/state.js'

const shortestPoll = 2 * second

/** The time since an event. One dated in the future counts as that long ago, so a clock set back stalls nothing. */
export function since(at: string, now: number): number {
  return Math.abs(now - Date.parse(at))
}

/**
 * Whether to ask an outside service again about something that began at `began`. The longer it has taken, the less
 * often it is asked: quick things are seen quickly, and slow ones spare the rate limit.
 */
export function isPollDue(began: string, lastAsked: string, longest: number, now: number): boolean {
  const interval = (Date.parse(lastAsked) - Date.parse(began)) / 2
  return since(lastAsked, now) >= Math.min(Math.max(interval, shortestPoll), longest)
}

/** How long this host waits before it takes silence for failure. */
export function graceOn(shift: Shift, host: string): number {
  return hostOf(shift, host).settings?.timing.grace ?? 0
}

/** Even a failure that is known to be permanent is given a few tries. */
export function isHopeless(retryState: RetryState): boolean {
  // safeguard: cap: failures of a step
  return retryState.permanentCount >= limits.failuresPerStep && isPermanent(retryState)
}

/** The wait after this many failures in a row. */
export function backoff(failures: number): number {
  return Math.min(5 * second * 3 ** (failures - 1), 10 * minute)
}

export function isRetryDue(retryState: RetryState | null | undefined, now: number): boolean {
  return !retryState || since(retryState.at, now) >= backoff(retryState.count)
}
