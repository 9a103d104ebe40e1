import { type Refusal, refusal } from '../../events/refusals.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { hour } from '../../limits.js'
import { since } from '../../rules/shift/retry.js'
import { isoTime, shortTime } from '../../text/wording.js'
import type { Chain } from '../events.js'
import type { Signal } from '../projections/signal.js'
import type { ChainRun, InboxState } from '../projections/state.js'

interface Occasion {
  mind: string
  signals: Signal[]
  cooldown: number
  force: boolean
}

/** Whether the signals differ from those last shown. What is told only once is no news by its absence. */
function hasChanged({ shown }: InboxState, signals: Signal[]): boolean {
  const standing = signals.filter(({ once }) => !once)
  if (!shown || standing.length < signals.length) return true
  return standing.length !== shown.marks.size || standing.some(({ name, mark }) => shown.marks.get(name) !== mark)
}

/** Claims a briefing if it is due. Otherwise it notes only the shown signals that have cleared, each once. */
export function decideBriefing(
  inboxState: InboxState,
  { mind, signals, cooldown, force }: Occasion,
  now: number,
): NewEvent[] {
  const isRested = !inboxState.shown || since(inboxState.shown.at, now) >= cooldown
  if (signals.length > 0 && (force || (isRested && hasChanged(inboxState, signals)))) {
    return [{ type: 'briefing.shown', data: { mind, signals: signals.filter(({ once }) => !once) } }]
  }
  const cleared = [...(inboxState.shown?.marks ?? [])]
    .filter(([name, mark]) => mark !== null && !signals.some((signal) => signal.name === name))
    .map(([name]) => name)
  return cleared.length > 0 ? [{ type: 'briefing.cleared', data: { mind, signals: cleared } }] : []
}

/** No chain takes this long, so a claim that is older stands in nobody's way. */
const longestChain = 6 * hour

export function unendedChains({ chains }: InboxState, now: number): [Chain, ChainRun][] {
  return [...chains].filter(([, { ended, startedAt }]) => !ended && since(startedAt, now) < longestChain)
}

export function refuseInCooldown(
  inboxState: InboxState,
  chain: Chain,
  cooldown: number,
  now: number,
): Refusal | undefined {
  const last = inboxState.chains.get(chain)?.startedAt
  if (last === undefined || since(last, now) >= cooldown) return undefined
  const next = isoTime(Date.parse(last) + cooldown)
  return refusal('cooldown', `it last ran at ${shortTime(last)}, and may run again at ${shortTime(next)}`)
}

/** One chain at a time is what keeps two from reflecting one session. `dead` holds the starts of those seen to be gone. */
export function refuseBusy(inboxState: InboxState, dead: Set<string>, now: number): Refusal | undefined {
  const [running] = unendedChains(inboxState, now).find(([, { startedAt }]) => !dead.has(startedAt)) ?? []
  return running && refusal('busy', `${running} is running`)
}
