import { limits } from '../../limits.js'
import { measuredMinutes } from '../../rules/start/carry-over.js'
import { reachContext } from '../hosts/roster.js'
import { recordPath } from '../plan/read-brief.js'
import type { Ports } from '../ports.js'
import { registryOf } from '../registry.js'
import { journalsOf } from '../review/stats.js'
import { recordMinutes, recordMinutesElsewhere } from '../review/verdicts.js'
import type { ShiftRef } from '../shift/context.js'
import { unreviewedBefore } from '../shift/open-guards.js'

/** The last shift, whose review's minutes the next one needs, and those that its ledger shows. */
export interface OwedReview {
  slot: string
  minutes: number
}

export async function owedReview(ports: Ports, next: ShiftRef): Promise<OwedReview | null> {
  const slot = await unreviewedBefore(ports, next, ports.clock.now())
  if (slot === undefined) return null
  const journal = (await journalsOf(ports, next, limits.shiftsRemembered)).get(slot)
  const acts: number[] = []
  for await (const { actor, at } of journal?.log.read() ?? [])
    if (actor.startsWith('person@')) acts.push(Date.parse(at))
  return { slot, minutes: measuredMinutes(acts) }
}

export async function recordReview(
  ports: Ports,
  { mind, config }: ShiftRef,
  { slot, minutes }: OwedReview,
): Promise<void> {
  const ref = { mind, config, slot, brief: recordPath(slot) }
  const owner = (await registryOf(ports).state()).claims.get(slot)?.mind ?? mind
  const context = owner === mind ? await reachContext(ports, ref) : undefined
  await (context ? recordMinutes(context, minutes) : recordMinutesElsewhere(ports, ref, minutes))
}
