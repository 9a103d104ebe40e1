import type { Ports } from '../../commands/ports.js'
import { registeredMinds, registryOf } from '../../commands/registry.js'
import type { ShiftContext } from '../../commands/shift/context.js'
import type { Config } from '../../documents/config.js'
import { refusal } from '../../events/refusals.js'
import { messageOf } from '../../failure.js'
import { openClaimOf } from '../../projections/home.js'
import { shiftSummaryOf } from '../projections/shift-summary.js'
import { adaptStep } from './adapt.js'
import {
  type ChainOptions,
  type ChainResult,
  detachChain,
  guardFor,
  ran,
  reportOf,
  runChain,
  type Step,
  skipped,
} from './chain.js'
import { inboxNow, type MindContext, mindContextAt } from './context.js'
import { discoverStep } from './discover.js'
import { refreshIndex } from './recall.js'
import { type Ended, endedIn, endedSessions, reflectStep } from './reflect.js'

function stepsOf(mindContext: MindContext): Step[] {
  const { ports, mind, settings } = mindContext
  return [
    reflectStep(mindContext, () => endedSessions(ports, mind), settings.reflect.sessions),
    discoverStep(mindContext),
    adaptStep(mindContext),
  ]
}

/** Reflects, discovers and adapts. It proposes, and adopts nothing. */
export async function idle(mindContext: MindContext, options: ChainOptions): Promise<ChainResult> {
  const running = openClaimOf(await registryOf(mindContext.ports).state(), mindContext.mind.root)
  if (running && !options.force)
    return skipped('idle', refusal('shift-open', `the shift ${running.slot} is open`), options)
  return runChain(mindContext, 'idle', stepsOf(mindContext), options)
}

/** Whether any step has something to work on. */
export async function hasIdleWork(mindContext: MindContext): Promise<boolean> {
  const reports = await Promise.all(stepsOf(mindContext).map((step) => reportOf(step, true)))
  return reports.some(({ outcome }) => outcome === 'ran' || outcome === 'failed')
}

async function startIfDue(ports: Ports, root: string, config: string | null): Promise<void> {
  if (openClaimOf(await registryOf(ports).state(), root)) return
  const mindContext = await mindContextAt(ports, root, config)
  const refuse = await guardFor(mindContext, 'idle', false)
  if (refuse(await inboxNow(ports, mindContext.mind), ports.clock.now())) return
  if (!(await hasIdleWork(mindContext))) return
  await detachChain(ports, ['idle'], { mind: root, config })
}

/** Starts `idle`, detached, for each Mind where it is due and has work, so that a pass with none grows no ledger. */
export async function startIdleChains(ports: Ports): Promise<void> {
  for (const [root, config] of await registeredMinds(ports)) {
    await startIfDue(ports, root, config).catch((error) =>
      ports.warn(`The idle chain of ${root} was not started: ${messageOf(error)}`),
    )
  }
}

/** The work that ended last: one run of an automation, or the sessions of one shift. */
async function justEnded({ ports, mind }: MindContext, named: string | undefined): Promise<Ended[]> {
  const sessions = await endedSessions(ports, mind)
  const slot = named ?? sessions[0]?.slot
  return slot ? sessions.filter((session) => session.slot === slot) : sessions.slice(0, 1)
}

export function postWork(
  mindContext: MindContext,
  slot: string | undefined,
  options: ChainOptions,
): Promise<ChainResult> {
  return runChain(mindContext, 'post-work', [reflectStep(mindContext, () => justEnded(mindContext, slot))], options)
}

/** The built-in takes a moment, and runs here. A command may take minutes, so it is left to a process of its own. */
export async function reflectOnShift(context: ShiftContext, { attention: settings }: Config): Promise<void> {
  const { ports, mind, claim, journal } = context
  const { sessions } = shiftSummaryOf(await journal.state())
  if (sessions.length === 0 || !settings.reflect.enabled) return
  if (settings.reflect.command) return detachChain(ports, ['phase', 'post-work', '--shift', claim.slot], claim)
  const mindContext = { ports, mind, settings }
  const offered = async (): Promise<Ended[]> => endedIn(claim.slot, sessions, async () => context).reverse()
  await runChain(mindContext, 'post-work', [reflectStep(mindContext, offered)], {})
}

export function postRelease(mindContext: MindContext, options: ChainOptions): Promise<ChainResult> {
  const index: Step = {
    name: 'index',
    enabled: true,
    async run(dryRun) {
      if (dryRun) return ran('would refresh the index')
      const { entries } = await refreshIndex(mindContext.ports, mindContext.mind)
      return ran(`${entries.length} in the index`)
    },
  }
  return runChain(mindContext, 'post-release', [index, discoverStep(mindContext)], options)
}

/** The post-work phase of a shift that has just closed. It never throws: what it misses, the idle chain finds. */
export async function afterClose(context: ShiftContext, config: Config): Promise<void> {
  try {
    await reflectOnShift(context, config)
  } catch (error) {
    context.ports.warn(`The shift is closed, but its sessions were not reflected: ${messageOf(error)}`)
  }
}
