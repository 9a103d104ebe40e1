import type { Mind } from '../../adapters/ports/mind.js'
import { recordedReviewMinutes } from '../../documents/brief/parse.js'
import type { Config } from '../../documents/config.js'
import type { Brief } from '../../events/brief.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import { hasCode, messageOf } from '../../failure.js'
import { claimsOf, mindOf } from '../../projections/home.js'
import { refuseRevoked } from '../../rules/shift/autonomy.js'
import { isExpired } from '../../rules/shift/grant.js'
import { refuseUncalibrated } from '../../rules/shift/terms.js'
import { shellWord } from '../../text/shell.js'
import { shortTime } from '../../text/wording.js'
import { reachContext } from '../hosts/roster.js'
import { castOf } from '../lease/agents.js'
import { ledgerCopyOf } from '../mind/ledger-copies.js'
import { preview } from '../plan/preview.js'
import { readBrief, recordPath } from '../plan/read-brief.js'
import type { Ports } from '../ports.js'
import { knownMind, registryOf } from '../registry.js'
import { contextOf, type ShiftContext, type ShiftRef } from './context.js'

export function closedAlready(slot: string): string {
  return `${slot} has closed, and a slot runs once. For another shift, run \`shiftledger start\` or \`shiftledger brief new\`.`
}

export async function refuseRanElsewhere(mind: Mind, slot: string): Promise<Refusal | undefined> {
  if ((await ledgerCopyOf(mind, slot)) === undefined) return undefined
  const mend = 'Give the brief a new name.'
  return refusal('ran-elsewhere', `the Mind already has a ledger for ${slot}, from another home. ${mend}`)
}

/** The Mind's open shift, if it is another than this one. */
export async function otherOpenShift(ports: Ports, ref: ShiftRef): Promise<ShiftContext | undefined> {
  const claims = claimsOf(await registryOf(ports).state(), ref.mind)
  const rival = claims.find(({ open, slot }) => open && slot !== ref.slot)
  return rival && contextOf(ports, rival)
}

/** An open shift stands in the way until its grant is over. */
export async function refuseWhileOpen(rival: ShiftContext, now: number): Promise<Refusal | undefined> {
  const shift = await rival.journal.state()
  const brief = shift.openedAt ? shift.brief : rival.claim.grant
  if (shift.closed || shift.closing || isExpired(brief, now)) return undefined
  const mend = `Wait, or run \`shiftledger close ${shellWord(rival.claim.slot)}\`.`
  return refusal(
    'shift-open',
    `the shift ${rival.claim.slot} is open on this Mind until ${shortTime(brief.reviewAt)}. ${mend}`,
  )
}

async function isReviewed(ports: Ports, ref: ShiftRef, slot: string): Promise<boolean> {
  const mind = ports.mind(ref.mind, ref.config)
  const registry = await registryOf(ports).state()
  const claim = registry.claims.get(slot)
  if (mindOf(registry, ref.mind).reviewed.has(slot)) return true
  if (recordedReviewMinutes((await mind.read(recordPath(slot))) ?? '') !== null) return true
  const context = claim && claim.mind !== ref.mind ? undefined : await reachContext(ports, { ...ref, slot })
  if (context) return (await context.journal.state()).reviewMinutes !== null
  return (await ledgerCopyOf(mind, slot))?.includes('"type":"review.recorded"') ?? false
}

/** The nearest record before this one that counts: one that is not yet due, or that this home saw refused, does not. */
async function recordBefore(ports: Ports, ref: ShiftRef, now: number): Promise<string | undefined> {
  const mind = ports.mind(ref.mind, ref.config)
  const { refused } = await knownMind(ports, ref.mind)
  for (const slot of (await mind.slots()).filter((slot) => slot < ref.slot && !refused.has(slot)).reverse()) {
    const { brief } = await readBrief(mind, recordPath(slot), now)
    if (!brief || Date.parse(brief.dispatched) <= now) return slot
  }
  return undefined
}

/** The record before this one, if it lacks its review's minutes. */
export async function unreviewedBefore(ports: Ports, ref: ShiftRef, now: number): Promise<string | undefined> {
  const previous = await recordBefore(ports, ref, now)
  return previous && !(await isReviewed(ports, ref, previous)) ? previous : undefined
}

/** Why the Mind's past keeps a new shift from opening. */
export async function refuseByRecord(ports: Ports, ref: ShiftRef, now: number): Promise<Refusal | undefined> {
  const previous = await unreviewedBefore(ports, ref, now)
  if (previous) return refuseUncalibrated(previous)
  return refuseRevoked((await knownMind(ports, ref.mind)).revoked, 'shift')
}

/** A backlog task whose own agent has no known cost is only passed over. */
export async function refuseUnknownCost(
  ports: Ports,
  ref: ShiftRef,
  config: Config,
  brief: Brief,
): Promise<Refusal | undefined> {
  if (brief.costBudget === undefined) return undefined
  const named = (await preview(ports, ref, brief, config)).plan.filter(({ source }) => source === 'named')
  const found = [...castOf(config, brief).filter((agent) => 'code' in agent), ...named].find(
    ({ code }) => code === 'unknown-cost',
  )
  return found && refusal('unknown-cost', found.reason)
}

/** A slot runs once, so it is not spent on a shift whose agent could never start. */
export async function refuseMissingProgram(ports: Ports, config: Config, brief: Brief): Promise<Refusal | undefined> {
  if (brief.shadow) return undefined
  const obstacle = config.sandbox && (await ports.processes.diagnoseSandbox())
  if (obstacle) return refusal('no-program', obstacle.replace(/^T/, 't'))
  const cast = castOf(config, brief)
  for (const agent of new Map(cast.flatMap((it) => ('code' in it ? [] : [[it.name, it] as const]))).values()) {
    try {
      await ports.processes.require(
        (agent.command ?? ports.agent(agent.kind).command(agent, []))[0] ?? '',
        config.folder,
      )
    } catch (error) {
      if (!hasCode(error, 'no-program')) throw error
      return refusal('no-program', `the agent ${agent.name} cannot start: ${messageOf(error)}`)
    }
  }
  return undefined
}
