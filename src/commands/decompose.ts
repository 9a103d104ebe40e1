import type { Config } from '../documents/config.js'
import type { Refusal } from '../events/refusals.js'
import { refusal } from '../events/refusals.js'
import { Failure } from '../failure.js'
import type { Draft, Lease } from '../projections/shift/state.js'
import { goalsTask, grantDecomposition, refuseDecomposition, refuseGoalless } from '../rules/decompose.js'
import { type Committed, commitShift } from './commit.js'
import { findHandle, type Handle, type ShiftRef } from './handle.js'
import { agentFor, refOf } from './sessions/agents.js'
import { endSession } from './sessions/end-session.js'
import { launch } from './sessions/launch.js'
import { reapLeases } from './sessions/reap.js'
import { openShift } from './shift/open.js'
import { readBrief } from './shift/read-brief.js'
import { lookForStop } from './shift/stop-files.js'
import { beginLedger, takeTurn } from './shift/turn.js'
import { readTerms } from './tick/terms.js'
import { actorOf, type World } from './world.js'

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

const lookEvery = 200

function refused(slot: string, { code, reason }: Refusal): Failure {
  return new Failure(code, `The goals of ${slot} were not decomposed: ${reason.replace(/\.$/, '')}.`)
}

/** Opens no shift for a request that is sure to be refused, since an open shift stands in the way of the next. */
async function handleFor(world: World, ref: ShiftRef, config: Config): Promise<Handle | Refusal> {
  const known = await findHandle(world, ref)
  if (known) return known.claim.open ? known : refusal('expired', 'the shift is closed')
  if (await world.home.stopFile(ref.slot))
    return refusal('stopped', 'a STOP is in force; `shiftledger resume` lifts it')
  const { brief } = await readBrief(world.mind(ref.mind, ref.config), ref.brief, world.clock.now())
  const agent = brief && agentFor(config, brief, 'decompose')
  if (agent && 'code' in agent) return agent
  return (brief && refuseGoalless(brief)) ?? openShift(world, ref, true)
}

/** The brief may have changed since the last tick. If a tick holds the lock, that one is reading it. */
async function catchUp(handle: Handle): Promise<void> {
  await beginLedger(handle)
  if (await lookForStop(handle)) return
  await takeTurn(handle, async (turn) => {
    await readTerms(turn)
    await reapLeases(turn)
    return { action: 'idle', reason: 'read the brief, to decompose its goals' }
  })
}

async function grant({ world, journal, claim }: Handle, config: Config): Promise<string> {
  const lease = world.newId()
  await journal.transact(actorOf(world, 'person'), (shift, now) => {
    const agent = refOf(agentFor(config, shift.brief, 'decompose'))
    if ('code' in agent) throw refused(claim.slot, agent)
    const reason = refuseDecomposition(shift, world.host, agent, now)
    if (reason) throw refused(claim.slot, reason)
    return [grantDecomposition(shift, world.host, agent, lease)]
  })
  return lease
}

async function awaitEnd(handle: Handle, id: string, config: Config, signal: AbortSignal): Promise<Decomposed['end']> {
  const { world, journal } = handle
  for (;;) {
    await reapLeases(handle)
    const lease = (await journal.state()).leases.get(id)
    if (lease?.end) return lease.end
    if (lease && signal.aborted) await endSession(world, lease, config.timing.kill)
    await world.clock.sleep(lookEvery)
  }
}

/** Has an agent turn a brief's goals into drafts, and commits them to the Mind. Nothing else is started. */
export async function decompose(world: World, ref: ShiftRef, { signal, onStart }: Options): Promise<Decomposed> {
  const config = await world.mind(ref.mind, ref.config).config()
  const handle = await handleFor(world, ref, config)
  if ('code' in handle) throw refused(ref.slot, handle)
  await catchUp(handle)
  const earlier = new Set((await handle.journal.state()).drafts.keys())
  const lease = await grant(handle, config)
  if (await launch(handle, config, lease)) onStart?.()
  const end = await awaitEnd(handle, lease, config, signal)
  const mind = await commitShift(handle, config)
  const drafts = [...(await handle.journal.state()).drafts.values()]
  return {
    slot: ref.slot,
    end,
    drafts: drafts.filter(({ name, task }) => task === goalsTask && !earlier.has(name)),
    mind,
  }
}
