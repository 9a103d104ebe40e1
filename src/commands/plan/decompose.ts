import type { Config } from '../../documents/config.js'
import { type Refusal, refusal } from '../../events/refusals.js'
import { Failure } from '../../failure.js'
import type { Draft, Lease } from '../../projections/shift/state.js'
import { goalsTask, grantDecomposition, refuseDecomposition, refuseGoalless } from '../../rules/plan/decompose.js'
import { agentFor, refOf } from '../lease/agents.js'
import { launch } from '../lease/dispatch.js'
import { awaitEnd, reapLeases } from '../lease/reap.js'
import { type Committed, commitShift } from '../mind/commit.js'
import { actorOf, type Ports } from '../ports.js'
import { findContext, type ShiftContext, type ShiftRef } from '../shift/context.js'
import { openShift } from '../shift/open.js'
import { checkForStop } from '../shift/stop-files.js'
import { readTerms } from '../shift/terms.js'
import { beginLedger, withTickLock } from '../shift/tick-lock.js'
import { readBrief } from './read-brief.js'

export interface Decomposed {
  slot: string
  /** How the session ended. */
  end: NonNullable<Lease['end']>
  drafts: Draft[]
  mind: Committed
}

interface Options {
  /** Ends the session. The drafts that it has filed are kept. */
  signal: AbortSignal
  onStart?(): void
}

function refused(slot: string, { code, reason }: Refusal): Failure {
  return new Failure(code, `The goals of ${slot} were not decomposed: ${reason.replace(/\.$/, '')}.`)
}

/** Opens no shift for a request that is sure to be refused, since an open shift stands in the way of the next. */
async function contextFor(ports: Ports, ref: ShiftRef, config: Config): Promise<ShiftContext | Refusal> {
  const known = await findContext(ports, ref)
  if (known) return known.claim.open ? known : refusal('expired', 'the shift is closed')
  if (await ports.home.stopFile(ref.slot))
    return refusal('stopped', 'a STOP is in force; `shiftledger resume` lifts it')
  const { brief } = await readBrief(ports.mind(ref.mind, ref.config), ref.brief, ports.clock.now())
  const agent = brief && agentFor(config, brief, 'decompose')
  if (agent && 'code' in agent) return agent
  return (brief && refuseGoalless(brief)) ?? openShift(ports, ref, true)
}

/** The brief may have changed since the last tick. If a tick holds the lock, that one is reading it. */
async function catchUp(context: ShiftContext): Promise<void> {
  await beginLedger(context)
  if (await checkForStop(context)) return
  await withTickLock(context, async (locked) => {
    await readTerms(locked)
    await reapLeases(locked)
    return { action: 'idle', reason: 'read the brief, to decompose its goals' }
  })
}

async function grant({ ports, journal, claim }: ShiftContext, config: Config): Promise<string> {
  const lease = ports.newId()
  await journal.transact(actorOf(ports, 'person'), (shift, now) => {
    const agent = refOf(agentFor(config, shift.brief, 'decompose'))
    if ('code' in agent) throw refused(claim.slot, agent)
    const reason = refuseDecomposition(shift, ports.host, agent, now)
    if (reason) throw refused(claim.slot, reason)
    return [grantDecomposition(shift, ports.host, agent, lease)]
  })
  return lease
}

/** Has an agent turn a brief's goals into drafts, and commits them to the Mind. Nothing else is started. */
export async function decompose(ports: Ports, ref: ShiftRef, { signal, onStart }: Options): Promise<Decomposed> {
  const config = await ports.mind(ref.mind, ref.config).config()
  const context = await contextFor(ports, ref, config)
  if ('code' in context) throw refused(ref.slot, context)
  await catchUp(context)
  const earlier = new Set((await context.journal.state()).drafts.keys())
  const lease = await grant(context, config)
  if (await launch(context, config, lease)) onStart?.()
  const end = await awaitEnd(context, lease, config, signal)
  const mind = await commitShift(context, config)
  const drafts = [...(await context.journal.state()).drafts.values()]
  return {
    slot: ref.slot,
    end,
    drafts: drafts.filter(({ name, task }) => task === goalsTask && !earlier.has(name)),
    mind,
  }
}
