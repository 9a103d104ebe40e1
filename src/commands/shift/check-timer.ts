import prettyMs from 'pretty-ms'
import type { TimerState } from '../../adapters/ports/timers.js'
import { minute } from '../../limits.js'
import type { Ports } from '../ports.js'

interface TimerReport extends TimerState {
  /** It is installed, loaded and fresh, and its last pass was recent and went well. */
  ok: boolean
  installed: boolean
  /** Whole sentences, each with its mend. */
  problems: string[]
}

/** The timer fires every minute; a pass with a slow merge may take several. */
const overdue = 5 * minute
const refresh = 'Run `shiftledger timer install`.'
export const passedOver = 'The timer passes this Mind over. Run `shiftledger timer install` here.'

function problemsOf({ kind, active, stale, lastPass, log }: TimerState, now: number): string[] {
  const inPass = (lastPass?.problems ?? []).map((problem) => `In the last pass, ${problem}`)
  if (!kind) return [`No timer is installed, so nothing runs by itself. ${refresh}`, ...inPass]
  const age = lastPass && now - Date.parse(lastPass.at)
  // With no pass and no log, the timer was installed less than a minute ago, or has never fired.
  const isSilent = age === null ? log !== '' : age > overdue
  const silence =
    age === null
      ? 'No pass has finished.'
      : `No pass has finished for ${prettyMs(age, { compact: true, verbose: true })}.`
  return [
    ...(active ? [] : [`The timer is not loaded in ${kind}. ${refresh}`]),
    ...(stale.length > 0 ? [`Stale or missing: ${stale.join(', ')}. ${refresh}`] : []),
    ...(isSilent
      ? [log === '' ? `${silence} Was the machine asleep?` : `${silence} The timer last printed:\n${log}`]
      : []),
    ...inPass,
  ]
}

export async function checkTimer(ports: Ports): Promise<TimerReport> {
  const state = await (await ports.timers()).inspect()
  const problems = problemsOf(state, ports.clock.now()).map(ports.mask)
  return { ok: problems.length === 0, installed: state.kind !== null, ...state, log: ports.mask(state.log), problems }
}
