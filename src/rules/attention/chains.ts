import type { Chain } from '../../events/home/attention.js'
import type { Refusal } from '../../events/refusals.js'
import { refusal } from '../../events/refusals.js'
import { hour } from '../../limits.js'
import type { ChainRun, Desk } from '../../projections/attention/state.js'
import { isoTime, shortTime } from '../../projections/text.js'
import { since } from '../time.js'

/** No chain takes this long, so a claim that is older stands in nobody's way. */
const longestChain = 6 * hour

export function unendedChains({ chains }: Desk, now: number): [Chain, ChainRun][] {
  return [...chains].filter(([, { ended, startedAt }]) => !ended && since(startedAt, now) < longestChain)
}

export function refuseInCooldown(desk: Desk, chain: Chain, cooldown: number, now: number): Refusal | undefined {
  const last = desk.chains.get(chain)?.startedAt
  if (last === undefined || since(last, now) >= cooldown) return undefined
  const next = isoTime(Date.parse(last) + cooldown)
  return refusal('cooldown', `it last ran at ${shortTime(last)}, and may run again at ${shortTime(next)}`)
}

/** One chain at a time is what keeps two from reflecting one session. `dead` holds the starts of those seen to be gone. */
export function refuseBusy(desk: Desk, dead: Set<string>, now: number): Refusal | undefined {
  const [running] = unendedChains(desk, now).find(([, { startedAt }]) => !dead.has(startedAt)) ?? []
  return running && refusal('busy', `${running} is running`)
}
